#pragma once

#include <algorithm>

#include "strew/core/layout.hpp"

// Each function here narrows a layout in place, and returns how many elements its origin moves by.
// The origin of an empty result stays where it is: it may be null.

namespace strew {
namespace detail::no_adl {

/// One end of a slice; open unless it is given.
struct bound {
  STREW_INLINE constexpr bound() = default;
  template <integer_type I>
  STREW_INLINE constexpr bound(I from) : value(integer(from)), open(false) {}

  isize value = 0;
  bool open = true;
};

} // namespace detail::no_adl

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

/// A bound after wrapping, but before clamping. An open one is the limit that `towards` points to.
inline isize wrapped(bound end, bool towards_max, isize length) {
  const isize value = end.open ? (towards_max ? isize_max : isize_min) : end.value; // NOLINT
  return value < 0 ? value + length : value;
}

inline isize slice_axis(const char* op, layout& axes, int axis, const slice_spec& range) {
  const isize step = range.step;
  if (step == 0) {
    fail(error::invalid_argument, op, "the step on axis {} is 0", {axis});
  }
  const isize length = axes.shape[axis];
  const isize stride = axes.strides[axis];
  const isize lowest = step > 0 ? 0 : -1;
  const isize start = std::clamp(wrapped(range.start, step < 0, length), lowest, lowest + length);
  const isize stop = std::clamp(wrapped(range.stop, step > 0, length), lowest, lowest + length);
  isize count = std::max<isize>(step > 0 ? stop - start : start - stop, 0);
  if (step != 1 && count > 1) {
    count = magnitude((count - 1) / step) + 1;
    axes.strides[axis] *=
        count > 1 ? step : 1; // otherwise the step may be large enough to overflow
  }
  axes.shape[axis] = count;
  return axes.size() == 0 ? 0 : start * stride;
}

inline void remove_axis(layout& axes, int axis) {
  --axes.rank;
  for (int a = axis; a < axes.rank; ++a) {
    axes.shape[a] = axes.shape[a + 1];
    axes.strides[a] = axes.strides[a + 1];
  }
}

inline isize select_index(const char* op, layout& axes, integer axis, integer index) {
  const int a = checked_axis(op, axis, axes.rank);
  const isize offset = checked_index(op, index, a, axes.shape[a]) * axes.strides[a];
  remove_axis(axes, a);
  return axes.size() == 0 ? 0 : offset;
}

[[gnu::noinline]] inline isize take_diagonal(const char* op, layout& axes, isize offset,
                                             integer axis1, integer axis2) {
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
