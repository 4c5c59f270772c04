#pragma once

#include <span>
#include <utility>

#include "strew/core/error.hpp"
#include "strew/core/list.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// A shape, and strides in elements. Slots past `rank` are never initialised or copied: for a tiny
/// call, that would cost more than the write itself.
struct layout {
  STREW_INLINE layout() {} // NOLINT(modernize-use-equals-default): "= default" would zero the slots
  STREW_INLINE layout(const layout& other) { *this = other; }
  STREW_INLINE layout&
  operator=(const layout& other) { // NOLINT(bugprone-unhandled-self-assignment)
    rank = other.rank;
    for (isize a = other.rank - 1; a >= 0; --a) {
      shape[a] = unvectorised(other.shape[a]); // or this short loop becomes two calls to memmove
      strides[a] = unvectorised(other.strides[a]);
    }
    return *this;
  }

  STREW_INLINE void push(isize extent, isize stride) {
    STREW_ASSERT(rank < max_rank);
    shape[rank] = extent;
    strides[rank++] = stride;
  }

  STREW_INLINE isize size() const {
    isize product = 1;
    for (int a = 0; a < rank; ++a) {
      product *= shape[a];
    }
    return product;
  }

  STREW_INLINE std::span<const isize> extents() const {
    return {shape, static_cast<std::size_t>(rank)};
  }

  int rank = 0;
  isize shape[max_rank];
  isize strides[max_rank];
};

inline namespace STREW_BUILD {

constexpr isize magnitude(isize value) { return value < 0 ? -value : value; }

[[nodiscard]] inline bool check_rank(const char* op, isize rank) {
  return rank <= max_rank ||
         fail(error_kind::length_error, op, "rank {} is above the limit of {}", {rank, max_rank});
}

[[nodiscard]] inline bool check_length(const char* op, const char* name, const axis_list& list) {
  return !list.too_long() ||
         fail(error_kind::length_error, op, "{} has more than {} entries, the limit on rank",
              {name, max_rank});
}

/// An entry of a shape or of strides must not have saturated.
[[nodiscard]] inline bool check_entry(const char* op, const char* name, const axis_list& list,
                                      int a) {
  return list[a].excess == 0 ||
         fail(error_kind::length_error, op,
              "entry {} of {} is {}, which overflows a signed 64-bit size", {a, name, list[a]});
}

/// Refuses a layout whose size or span in bytes overflows, so that later arithmetic needs no
/// checks. Empty axes count as 1: they must not hide an overflow among the others.
[[nodiscard]] STREW_NOINLINE inline bool check_limits(const char* op, const layout& axes,
                                                      isize item_size) {
  auto bytes = static_cast<std::ptrdiff_t>(item_size);
  std::ptrdiff_t span = 1;
  bool overflow = false;
  for (int a = 0; a < axes.rank; ++a) {
    const isize extent = axes.shape[a];
    if (extent > 1) {
      isize reach = 0;
      overflow |= __builtin_mul_overflow(bytes, extent, &bytes);
      overflow |= __builtin_mul_overflow(axes.strides[a],
                                         axes.strides[a] < 0 ? 1 - extent : extent - 1, &reach);
      overflow |= __builtin_add_overflow(span, reach, &span);
    } else if (extent < 0) {
      return fail(error_kind::invalid_argument, op, "shape {} has a negative extent",
                  {axes.extents()});
    }
  }
  return !(overflow || __builtin_mul_overflow(span, item_size, &span)) ||
         fail(error_kind::length_error, op,
              "a tensor of shape {} overflows {}-bit sizes or offsets",
              {axes.extents(), 8 * sizeof span});
}

/// The same shape with row-major strides.
STREW_NOINLINE inline layout dense(const layout& axes) {
  layout result;
  result.rank = axes.rank;
  isize stride = 1;
  for (int a = axes.rank - 1; a >= 0; --a) {
    result.shape[a] = axes.shape[a];
    result.strides[a] = stride;
    stride *= axes.shape[a];
  }
  return result;
}

/// The same shape with no gaps, and its axes in the same order in memory.
STREW_NOINLINE inline layout dense_like(const layout& axes) {
  layout result;
  for (int a = 0; a < axes.rank; ++a) {
    isize stride = 1;
    for (int b = 0; b < axes.rank; ++b) {
      const isize lead = axes.shape[a] > 1 && axes.shape[b] > 1
                             ? magnitude(axes.strides[a]) - magnitude(axes.strides[b])
                             : 0;
      stride *= lead > 0 || (lead == 0 && b > a) ? axes.shape[b] : 1;
    }
    result.push(axes.shape[a], stride);
  }
  return result;
}

/// The layout of `length` elements in a row.
STREW_INLINE layout line_of(isize length) {
  layout axes;
  axes.push(length, 1);
  return axes;
}

/// A checked row-major layout, or after an error the shape (0).
STREW_NOINLINE inline layout dense_layout(const char* op, const axis_list& shape, isize item_size) {
  layout axes;
  bool valid = check_length(op, "shape", shape);
  for (int a = 0; valid && a < shape.size(); ++a) {
    valid = check_entry(op, "shape", shape, a);
    axes.push(shape[a], 0);
  }
  return valid && check_limits(op, axes, item_size) ? dense(axes) : line_of(0);
}

inline bool same_shape(const layout& left, const layout& right) {
  bool same = left.rank == right.rank;
  for (int a = 0; same && a < left.rank; ++a) {
    same = left.shape[a] == right.shape[a];
  }
  return same;
}

// A negative axis or index wraps once.

[[nodiscard]] inline bool check_axis(const char* op, integer axis, int rank) {
  return (axis >= -rank && axis < rank) ||
         fail(error_kind::out_of_range, op, "axis {} is out of range for rank {}", {axis, rank});
}

STREW_ANYWHERE constexpr bool is_in_range(isize index, isize length) {
  return index >= -length && index < length;
}

[[nodiscard]] inline bool check_index(const char* op, integer index, int axis, isize length) {
  return is_in_range(index, length) ||
         fail(error_kind::out_of_range, op, "index {} is out of range for axis {} of length {}",
              {index, axis, length});
}

STREW_ANYWHERE constexpr isize wrapped_index(isize index, isize length) {
  return index + (index >> 63 & length);
}

constexpr int wrapped_axis(isize axis, int rank) {
  return static_cast<int>(wrapped_index(axis, rank));
}

/// Checks the axes of one list, where none may come twice.
class distinct_axes {
public:
  [[nodiscard]] bool check(const char* op, integer axis, int rank) {
    if (!check_axis(op, axis, rank)) {
      return false;
    }
    const int wrapped = wrapped_axis(axis, rank);
    return (std::exchange(seen_, seen_ | 1U << wrapped) >> wrapped & 1U) == 0 ||
           fail(error_kind::invalid_argument, op, "axis {} is given twice", {wrapped});
  }

private:
  unsigned seen_ = 0;
};

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
