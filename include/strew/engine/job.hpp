#pragma once

// A job is what an op asks of a device once its shapes have passed: plain data, the same for every
// device. Each device has one loop for it, which it names by declaring a `loop_for`.

#include "strew/engine/input.hpp"
#include "strew/engine/scratch_area.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline namespace STREW_BUILD {

template <class K>
struct masked_job;

template <class K>
struct indexed_job;

} // namespace STREW_BUILD

/// The elements of a value that a job uses, and that must therefore fit. Unless a member narrows
/// them down, they are all those of the value, broadcast to `shape`.
template <class K>
struct used_elements {
  const layout& shape;
  /// Only where this is true,
  const input<K>* mask = nullptr;
  /// or as many of the first as this job's mask selects,
  const masked_job<K>* expanding = nullptr;
  /// or those that this job gathers, or does not skip.
  const indexed_job<K>* indexed = nullptr;
};

inline namespace STREW_BUILD {

/// How the driver treats a job. Each declares its `traits`.
struct job_traits {
  /// Its `source` may be converted, and `used()` tells which of those elements must fit.
  bool converts_source = false;
  /// The loop writes only the job's `part` of the result, from `origin` on.
  bool writes_part = false;
  /// The result may be a small part of an input.
  bool reads_some = false;
};

template <class Job>
concept job_like = std::same_as<decltype(Job::traits), const job_traits> &&
                   (!Job::traits.converts_source || requires(Job& work) {
                     work.source;
                     work.used();
                   }) && (!Job::traits.writes_part || requires(Job& work) {
                     work.part;
                     work.origin;
                     work.source;
                   });

/// The base of every job.
template <class K, int Capacity>
struct job {
  static constexpr int capacity = Capacity;

  job(const layout* result, bool copies_x, auto&... given)
      : shape(result), starts_from_x(copies_x) {
    (add(given), ...);
  }

  STREW_INLINE void add(input<K>& tensor) { held[count++] = &tensor; }

  /// All that the loop reads while it writes. The driver may point them at copies.
  std::span<input<K>* const> inputs() const { return {held, count}; }

  /// The shape of the result. If it depends on data, the loop's `check_data` sets it.
  const layout* shape;
  /// Whether the result is a copy of `x` where the loop does not write.
  bool starts_from_x;
  std::size_t count = 0;
  input<K>* held[Capacity];
};

/// What the driver tells a gate: the `dense_size` of the destination, and of each of the job's
/// inputs.
struct dense_sizes {
  isize out;
  isize inputs[max_rank + 1];
};

/// The base of every loop. The driver makes one of the job, calls these in this order, and then
/// `write(out)`. By then no input shares memory with `out`, unless the loop took that on.
struct loop {
  /// Or a class that takes small calls at once.
  using gate = void;

  /// Refuses what the device cannot do as things stand, with no look at the data.
  [[nodiscard]] static bool check_state(const char* /*op*/) { return true; }

  /// Whether the loop would read this expression once, in the order of its own layout.
  static bool reads_in_order(const operand& /*expression*/, const operand& /*out*/) {
    return false;
  }

  /// Reads the data that could be wrong, such as indices, and fails if it is.
  [[nodiscard]] static bool check_data(const char* /*op*/, auto& /*scratch*/) { return true; }

  /// Whether the loop will itself deal with this input, which shares memory with `out`.
  static bool takes_overlap(const operand& /*tensor*/, const operand& /*out*/) { return false; }

  /// Out of place: whether the write will also fill in what the op leaves of `x`, so that no
  /// element is written twice.
  static bool takes_copy(const auto& /*call*/) { return false; }

  /// Asks for the memory that the write needs. An input may yet move, but has its last layout.
  static void ask(auto& /*scratch*/) {}

  /// Fills that memory: the last step that may fail.
  [[nodiscard]] static bool ready(const char* /*op*/) { return true; }
};

template <job_like Job>
using loop_of = decltype(loop_for(std::declval<Job&>()));

} // namespace STREW_BUILD

/// What a conversion of integers carries.
struct checks_fit {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(const char* op, const typed_operand<K>& value, const used_elements<K>& used) {
    return used.shape.size() == 0 || check_used_fit(op, value, used);
  }
};

} // namespace strew::inline STREW_RELEASE::detail
