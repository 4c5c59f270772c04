#pragma once

// What an op tells the engine, beside its call and its inputs.

#include "strew/core/function_ref.hpp"
#include "strew/core/options.hpp"
#include "strew/engine/index_rule.hpp"
#include "strew/engine/input.hpp"
#include "strew/plan/shard_box.hpp"
#include "strew/random/generator.hpp"

namespace strew::inline STREW_RELEASE::detail {

namespace no_adl {
enum class value_count { at_least, exact };

enum class first_taken { greatest, least };
} // namespace no_adl

/// The part of a tensor that is all of it.
struct whole_tensor {};

template <class K>
struct index_input {
  input<K>& tensor;
  typename K::index read;
  /// An element as the user wrote it, for a message.
  integer (*as_given)(const std::byte* element);
};

enum class index_form {
  slices,        // one index lists whole slices along `axis`
  filled_slices, // the same, for a value of rank 0
  along,         // one index has an entry for each element
  leading,       // indices that broadcast together address the leading axes
  windows,       // each row of the batch has the start of a window on `axis`
  exact_windows, // the same, and nothing broadcasts
};

/// The indices of an op, as the user gave them.
template <class K>
struct indexing {
  index_form form;
  std::span<const index_input<K>> indices;
  integer axis;
  index_mode mode;
};

/// How a scatter with options combines its terms. It has one of the two kernels.
template <class K>
struct combination {
  reduction reduce;
  bool include_self;
  typename K::indexed direct;
  typename K::tally tally;
};

/// The two results of a gradient. Both calls are out of place, with the result's gradient as `x`.
template <class K>
struct gradient_calls {
  op_call<K>& of_x;
  op_call<K>& of_value;
  input<K>& zero;
  typename K::sum sum;
};

/// The kernels for the gradient of `index_fill`, which turns its index into a mask. It needs
/// `compress` on the host, and `blend` on a GPU.
template <class K>
struct index_gradient_kernels {
  typename K::indexed fill;
  typename K::copy copy_flags;
  typename K::indexed fill_flags;
  typename K::masked compress;
  typename K::blend blend;
};

/// What a parameter was given as. A narrow float has 32 bits or fewer.
enum class number_kind : std::uint8_t {
  narrow_float,
  wide_float,
  signed_integer,
  unsigned_integer
};

/// One parameter of a distribution.
template <class K>
struct parameter {
  input<K>* tensor; // null for a scalar
  isize size;       // of the type that it is read in
  typename K::range check;
  std::byte scalar[8]; // a float leaves the rest 0
  /// An element, or `given` for a scalar, as the user wrote it.
  message_part (*as_given)(const std::byte* element);
  const std::byte* given;
  number_kind kind;
};

/// For a law that checks its parameters together, and prepares other numbers from them. `given` has
/// the bits of each in the law's `exact_type`.
template <class K>
struct joint_rule {
  /// Writes number k to `made + k * step`, and returns whether the parameters go together.
  bool (*prepare)(const std::uint64_t* given, std::byte* made, isize step);
  bool (*refuse)(const char* op, const std::uint64_t* given, const message_part* text);
  typename K::joint (*for_tensors)();
  isize prepared_count;
  isize prepared_size;
};

struct generator_rows {
  isize count;
  isize step; // in bytes
};

/// What a random op draws, and from where.
template <class K>
struct draw_spec {
  /// Whether the numbers are simply the next ones of `gen`, or of the default generator.
  STREW_INLINE bool is_one_stream() const {
    return own_state == nullptr && box == nullptr && rows == nullptr;
  }

  std::span<const parameter_rule> rules;
  const parameter<K>* parameters; // one for each rule
  const joint_rule<K>* joint;     // or null
  /// One sample takes about as long as copying this many bytes.
  isize cost;
  /// Neither is set for the default generator. `own_state` is that of a kind of generator that only
  /// the kernel or the device knows.
  generator* gen;
  void* own_state;
  const shard_box* box; // or null
  /// If not null, each index of the result's first axis has its own generator, and the members
  /// above point to the first.
  const generator_rows* rows = nullptr;
};

/// Where a random op's shape comes from.
enum class shape_from { call, parameters };

/// The tensors at the ends of an expression, a run at a time.
struct leaf_runs {
  static constexpr int max_leaves = 16;
  static constexpr isize max_item_size = 16;
  /// The elements in a run. A loop of a fixed length is one that compilers vectorise.
  static constexpr isize length = 64;

  const std::byte* data[max_leaves];
  isize steps[max_leaves]; // from one run to the next, or 0 where a leaf is broadcast
};

/// Writes `count` contiguous values of an expression.
using leaf_function = function_ref<void(std::byte* out, const leaf_runs& leaves, isize count)>;

} // namespace strew::inline STREW_RELEASE::detail
