#pragma once

#include <algorithm>

#include "strew/core/layout.hpp"

// Each function here narrows a layout in place, and returns how many elements its origin moves by.
// The origin of an empty result stays where it is: it may be null.

namespace strew {
namespace detail {

/// One end of a slice; open unless it is given.
struct bound {
  STREW_INLINE constexpr bound() = default;
  template <integer_type I>
  STREW_INLINE constexpr bound(I from) : value(integer(from)), open(false) {}

  isize value = 0;
  bool open = true;
};

} // namespace detail

/// Python's `start:stop:step` on one axis. An omitted bound is open.
///
///     strew::slice(x, {.axis = 1, .start = 2, .step = 2}); // x[:, 2::2]
struct slice_spec {
  detail::integer axis = 0;
  detail::bound start = {};
  detail::bound stop = {};
  detail::integer step = 1;
};

namespace detail::inline STREW_BUILD {

/// A slice of an axis with its bounds wrapped, but not yet clamped.
struct wrapped_range {
  wrapped_range(const slice_spec& spec, isize axis_length) : step(spec.step), length(axis_length) {
    start = spec.start.open ? (step > 0 ? isize_min : isize_max) : spec.start.value;
    stop = spec.stop.open ? (step > 0 ? isize_max : isize_min) : spec.stop.value;
    bounded = start != isize_min && start != isize_max && stop != isize_min && stop != isize_max;
    start += start < 0 ? length : 0;
    stop += stop < 0 ? length : 0;
  }

  isize clamped(isize end) const {
    return step > 0 ? std::clamp<isize>(end, 0, length) : std::clamp<isize>(end, -1, length - 1);
  }

  isize count() const {
    const isize distance =
        step > 0 ? clamped(stop) - clamped(start) : clamped(start) - clamped(stop);
    if (distance <= 0) {
      return 0;
    }
    return step == 1 ? distance : magnitude((distance - 1) / step) + 1;
  }

  /// Whether the range names positions, all of which lie outside the axis.
  bool misses_axis() const {
    return bounded && (step > 0 ? start < stop : start > stop) && count() == 0;
  }

  isize start;
  isize stop;
  isize step;
  isize length;
  bool bounded;
};

inline isize slice_axis(const char* op, layout& axes, int axis, const wrapped_range& range) {
  if (range.step == 0) {
    fail(error::invalid_argument, op, "the step on axis {} is 0", {axis});
  }
  const isize stride = axes.strides[axis];
  axes.shape[axis] = range.count();
  if (axes.shape[axis] > 1) { // otherwise the step may be large enough to overflow
    axes.strides[axis] *= range.step;
  }
  return axes.size() == 0 ? 0 : range.clamped(range.start) * stride;
}

inline void remove_axis(layout& axes, int axis) {
  --axes.rank;
  for (int a = axis; a < axes.rank; ++a) {
    axes.shape[a] = axes.shape[a + 1];
    axes.strides[a] = axes.strides[a + 1];
  }
}

inline isize select_index(const char* op, layout& axes, isize axis, isize index) {
  const int a = checked_axis(op, axis, axes.rank);
  const isize offset = checked_index(op, index, a, axes.shape[a]) * axes.strides[a];
  remove_axis(axes, a);
  return axes.size() == 0 ? 0 : offset;
}

inline isize take_diagonal(const char* op, layout& axes, isize offset, isize axis1, isize axis2) {
  if (axes.rank < 2) {
    fail(error::invalid_argument, op, "a diagonal needs rank 2 or more, but the shape is {}",
         {axes.extents()});
  }
  distinct_axes distinct;
  const int row = distinct.checked(op, axis1, axes.rank);
  const int col = distinct.checked(op, axis2, axes.rank);
  offset = std::clamp(offset, -axes.shape[row], axes.shape[col]);
  const isize first_row = offset < 0 ? -offset : 0;
  const isize first_col = offset < 0 ? 0 : offset;
  const isize length = std::min(axes.shape[row] - first_row, axes.shape[col] - first_col);
  const isize row_stride = axes.strides[row];
  const isize col_stride = axes.strides[col];
  remove_axis(axes, std::max(row, col));
  remove_axis(axes, std::min(row, col));
  axes.push(length, length > 1 ? row_stride + col_stride : 1);
  return axes.size() == 0 ? 0 : first_row * row_stride + first_col * col_stride;
}

} // namespace detail::inline STREW_BUILD
} // namespace strew
