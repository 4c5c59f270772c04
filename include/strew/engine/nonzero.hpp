#pragma once

// nonzero and count_nonzero.

#include "strew/core/index_result.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct nonzero_slot {};

struct finds_nonzero : kernel_key<nonzero_slot> {};

inline namespace STREW_BUILD {

/// Counts the true elements of `x`. Unless the shape is already known, the result is their
/// coordinates.
template <class K>
struct nonzero_job : job<K, 1> {
  static constexpr job_traits traits{.reads_some = true};

  [[nodiscard]] bool accept_count(const char* op, isize found) {
    selected = found;
    if (this->shape == nullptr) {
      coordinates = dense_layout(op, {found, x.axes.rank}, size_of<isize>);
      this->shape = &coordinates;
    }
    return !has_failed();
  }

  input<K>& x;
  kernel_in<K, nonzero_slot> kernel;
  isize selected = 0;
  layout coordinates = {};
};

} // namespace STREW_BUILD

/// The result's element type holds the numbers up to `greatest`.
struct lists_nonzero {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, std::uint64_t greatest, kernel_in<K, nonzero_slot> kernel) {
    return std::ranges::all_of(
               call.x.axes.extents(),
               [&](isize length) { return check_holds_indices(call.op, greatest, length); }) &&
           drive<Loops>(call, nonzero_job<K>{{nullptr, false, call.x}, call.x, kernel});
  }
};

struct counts_nonzero {
  template <class Loops, class K = typename Loops::kernels>
  static isize run(const char* op, input<K>&& x) {
    typed_operand<K> nothing{{nullptr, size_of<isize>, line_of(0)}, {}};
    op_call<K> call{op, x, nothing};
    nonzero_job<K> work{{&nothing.axes, false, x}, x, {}};
    return drive<Loops>(call, work) ? work.selected : 0;
  }
};

} // namespace strew::inline STREW_RELEASE::detail
