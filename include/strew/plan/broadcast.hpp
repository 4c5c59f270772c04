#pragma once

#include "strew/core/layout.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Whether leading axes of length 1 that the target lacks are dropped, as in NumPy's `x[...] = v`.
enum class surplus_axes { refuse, drop };

[[nodiscard]] STREW_NOINLINE inline bool
check_broadcast(const char* op, const char* name, const layout& from, const layout& to,
                surplus_axes surplus = surplus_axes::refuse) {
  const int shift = to.rank - from.rank;
  bool fits = shift >= 0 || surplus == surplus_axes::drop;
  for (int a = 0; a < from.rank; ++a) {
    fits &= from.shape[a] == 1 || (a + shift >= 0 && from.shape[a] == to.shape[a + shift]);
  }
  return fits || fail(error_kind::invalid_argument, op, "{} {} does not broadcast to {}",
                      {name, from.extents(), to.extents()});
}

/// A column vector has rank 1, and so would run along the rows of `other`. This stands it upright
/// beside a single column, and refuses to repeat it across several rows.
[[nodiscard]] STREW_COLD inline bool orient_column(const char* op, const char* name, layout& column,
                                                   const layout& other) {
  if (column.rank != 1 || other.rank < 2 || column.shape[0] == 1) {
    return true;
  }
  const isize columns = other.shape[other.rank - 1];
  if (columns == 1 && other.shape[other.rank - 2] == column.shape[0]) {
    column.push(1, 0);
    return true;
  }
  return other.size() <= columns ||
         fail(error_kind::invalid_argument, op,
              "{} is a column vector of length {}, and would be repeated across the rows of shape "
              "{}; pass its .transpose() for that, or strew::unsqueeze(it, -1) for one element to "
              "each row",
              {name, column.shape[0], other.extents()});
}

/// The stride that `from` has along `axis` once it is broadcast to `rank` axes.
inline isize broadcast_stride(const layout& from, int axis, int rank) {
  const int own = axis + from.rank - rank;
  return own < 0 || from.shape[own] == 1 ? 0 : from.strides[own];
}

/// `from` with the shape of `to`, which `check_broadcast` has accepted.
STREW_NOINLINE inline layout broadcast(const layout& from, const layout& to) {
  layout result;
  for (int a = 0; a < to.rank; ++a) {
    result.push(to.shape[a], broadcast_stride(from, a, to.rank));
  }
  return result;
}

/// Gives `result` the shape that two tensors broadcast to together, with strides of 0.
[[nodiscard]] STREW_NOINLINE inline bool common_shape(const char* op, const char* left_name,
                                                      const layout& left, const char* right_name,
                                                      const layout& right, isize item_size,
                                                      layout& result) {
  result.rank = 0;
  for (int from_end = left.rank > right.rank ? left.rank : right.rank; from_end > 0; --from_end) {
    const isize l = from_end <= left.rank ? left.shape[left.rank - from_end] : 1;
    const isize r = from_end <= right.rank ? right.shape[right.rank - from_end] : 1;
    if (l != r && l != 1 && r != 1) {
      return fail(error_kind::invalid_argument, op, "{} {} and {} {} do not broadcast together",
                  {left_name, left.extents(), right_name, right.extents()});
    }
    result.push(l == 1 ? r : l, 0);
  }
  return check_limits(op, result, item_size);
}

/// The number of elements, without those that broadcasting repeats.
inline isize distinct_size(const layout& axes) {
  isize size = 1;
  for (int a = 0; a < axes.rank; ++a) {
    size *= axes.strides[a] == 0 && axes.shape[a] > 1 ? 1 : axes.shape[a];
  }
  return size;
}

/// Undoes broadcasting: axes that only repeat their elements get length 1.
STREW_NOINLINE inline layout without_repeats(layout axes) {
  for (int a = 0; a < axes.rank; ++a) {
    if (axes.strides[a] == 0 && axes.shape[a] > 1) {
      axes.shape[a] = 1;
    }
  }
  return axes;
}

/// Cuts `axes` down to fewer than twice `count` elements, which start with the same `count`.
inline void keep_first(layout& axes, isize count) {
  isize inner = axes.size();
  for (int a = 0; a < axes.rank && count < inner; ++a) {
    inner /= axes.shape[a];
    axes.shape[a] = (count + inner - 1) / inner;
    inner = count == 0 ? 0 : inner;
  }
}

// A mask that is broadcast along the inner axes is never expanded: each of its bytes selects a
// whole cell of elements. Over a tensor of shape (2, 3, 4), a mask of shape (3, 1) is 6 cells of 4.

/// The layout of `mask` with one element for each cell of `shape`.
STREW_NOINLINE inline layout cell_axes(const layout& mask, const layout& shape) {
  layout outer = broadcast(mask, shape);
  while (outer.rank > 0 && outer.strides[outer.rank - 1] == 0) {
    --outer.rank;
  }
  return outer;
}

inline isize elements_per_cell(const layout& mask, const layout& shape) {
  isize size = 1;
  for (int a = shape.rank - 1; a >= 0 && broadcast_stride(mask, a, shape.rank) == 0; --a) {
    size *= shape.shape[a];
  }
  return size;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
