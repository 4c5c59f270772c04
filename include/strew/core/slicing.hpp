#pragma once

#include "strew/core/layout.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE {
namespace detail::no_adl {

/// The axis of a slice. If `{}` ran no constructor, nvcc would leave it out of a brace list, and so
/// move the other members up.
struct slice_axis : integer {
  using integer::integer;

  STREW_INLINE constexpr slice_axis() : integer(0) {}
  STREW_INLINE constexpr slice_axis(integer from) : integer(from) {}
};

/// One end of a slice; open unless it is given.
struct bound {
  STREW_INLINE constexpr bound() = default;
  template <integer_like I>
  STREW_INLINE constexpr bound(I from) : value(integer(from)), open(false) {
    if constexpr (std::is_unsigned_v<I> && sizeof(I) >= 4) {
      is_below_zero = from >> (8 * sizeof(I) - 1) != 0;
    }
  }

  isize value = 0;
  bool open = true;
  /// For an unsigned number: whether it is what a subtraction leaves that went below 0.
  bool is_below_zero = false;
};

} // namespace detail::no_adl

/// Python's `start:stop:step` on one axis. An omitted bound is open.
///
///     strew::slice(x, {.axis = 1, .start = 2, .step = 2}); // x[:, 2::2]
struct slice_spec {
  detail::slice_axis axis = 0;
  detail::bound start = {};
  detail::bound stop = {};
  detail::integer step = 1;
};

namespace detail {

/// Ranges on several axes.
struct slice_lists {
  const axis_list& axes;
  const axis_list& starts;
  const axis_list& ends;
  const axis_list& strides;
};

struct index_spec {
  integer axis;
  integer index;
};

struct diagonal_spec {
  isize offset;
  integer axis1;
  integer axis2;
};

// Each `narrow` changes a layout to a part of it, and adds to `origin` the elements that its origin
// moves by. The origin of an empty result stays where it is: it may be null.
inline namespace STREW_BUILD {

/// A bound after wrapping, but before clamping. An open one is the limit that `towards` points to.
inline isize wrapped(bound end, bool towards_max, isize length) {
  const isize value = end.open ? (towards_max ? isize_max : isize_min) : end.value; // NOLINT
  return value < 0 ? value + length : value;
}

[[nodiscard]] inline bool narrow(const char* op, const slice_spec& range, layout& axes,
                                 isize& origin) {
  if (!check_axis(op, range.axis, axes.rank)) {
    return false;
  }
  const int axis = wrapped_axis(range.axis, axes.rank);
  const isize step = range.step;
  if (step == 0) {
    return fail(error_kind::invalid_argument, op, "the step on axis {} is 0", {axis});
  }
  const isize length = axes.shape[axis];
  const isize stride = axes.strides[axis];
  const isize lowest = step > 0 ? 0 : -1;
  const isize start = std::clamp(wrapped(range.start, step < 0, length), lowest, lowest + length);
  const isize stop = std::clamp(wrapped(range.stop, step > 0, length), lowest, lowest + length);
  isize count = std::max<isize>(step > 0 ? stop - start : start - stop, 0);
  if (step != 1 && count > 1) {
    count = magnitude((count - 1) / step) + 1;
    // With one element, the step may be large enough to overflow.
    axes.strides[axis] *= count > 1 ? step : 1;
  }
  axes.shape[axis] = count;
  origin += axes.size() == 0 ? 0 : start * stride;
  return true;
}

/// Calls `narrow_by(range)` for the range on each axis, while that returns true.
[[nodiscard]] STREW_INLINE bool for_each_range(const char* op, const slice_lists& lists, int rank,
                                               const auto& narrow_by) {
  const auto& [axes, starts, ends, strides] = lists;
  if (!check_length(op, "axes", axes) || !check_length(op, "starts", starts) ||
      !check_length(op, "ends", ends) || !check_length(op, "strides", strides)) {
    return false;
  }
  const int count = axes.size();
  if (starts.size() != count || ends.size() != count || strides.size() != count) {
    return fail(
        error_kind::invalid_argument, op,
        "axes, starts, ends and strides must be of one length, but have {}, {}, {} and {} entries",
        {count, starts.size(), ends.size(), strides.size()});
  }
  distinct_axes distinct;
  for (int i = 0; i < count; ++i) {
    slice_spec range{axes[i], starts[i].value, ends[i].value, strides[i]};
    range.start.is_below_zero = starts[i].excess != 0;
    if (!distinct.check(op, axes[i], rank) || !narrow_by(range)) {
      return false;
    }
  }
  return true;
}

[[nodiscard]] inline bool narrow(const char* op, const slice_lists& lists, layout& axes,
                                 isize& origin) {
  return for_each_range(op, lists, axes.rank,
                        [&](const slice_spec& range) { return narrow(op, range, axes, origin); });
}

inline void remove_axis(layout& axes, int axis) {
  STREW_ASSERT(axis >= 0 && axis < axes.rank);
  --axes.rank;
  for (int a = axis; a < axes.rank; ++a) {
    axes.shape[a] = axes.shape[a + 1];
    axes.strides[a] = axes.strides[a + 1];
  }
}

[[nodiscard]] inline bool narrow(const char* op, const index_spec& where, layout& axes,
                                 isize& origin) {
  if (!check_axis(op, where.axis, axes.rank)) {
    return false;
  }
  const int axis = wrapped_axis(where.axis, axes.rank);
  if (!check_index(op, where.index, axis, axes.shape[axis])) {
    return false;
  }
  const isize offset = wrapped_index(where.index, axes.shape[axis]) * axes.strides[axis];
  remove_axis(axes, axis);
  origin += axes.size() == 0 ? 0 : offset;
  return true;
}

[[nodiscard]] STREW_NOINLINE inline bool narrow(const char* op, const diagonal_spec& where,
                                                layout& axes, isize& origin) {
  if (axes.rank < 2) {
    return fail(error_kind::invalid_argument, op,
                "a diagonal needs rank 2 or more, but the shape is {}", {axes.extents()});
  }
  distinct_axes distinct;
  if (!distinct.check(op, where.axis1, axes.rank) || !distinct.check(op, where.axis2, axes.rank)) {
    return false;
  }
  const int row = wrapped_axis(where.axis1, axes.rank);
  const int col = wrapped_axis(where.axis2, axes.rank);
  const isize offset = std::clamp(where.offset, -axes.shape[row], axes.shape[col]);
  const isize first_row = offset < 0 ? -offset : 0;
  const isize first_col = offset < 0 ? 0 : offset;
  const isize length = std::min(axes.shape[row] - first_row, axes.shape[col] - first_col);
  const isize row_stride = axes.strides[row];
  const isize col_stride = axes.strides[col];
  remove_axis(axes, std::max(row, col));
  remove_axis(axes, std::min(row, col));
  axes.push(length, length > 1 ? row_stride + col_stride : 1);
  origin += axes.size() == 0 ? 0 : first_row * row_stride + first_col * col_stride;
  return true;
}

} // namespace STREW_BUILD
} // namespace detail
} // namespace strew::inline STREW_RELEASE
