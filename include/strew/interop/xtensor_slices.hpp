#pragma once

// What one of xtensor's views does to the place of its parent's elements.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "strew/core/layout.hpp"
#include "strew/interop/xtensor_headers.hpp"
#include "strew/interop/xtensor_kinds.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Positions in a container's storage, counted in elements from its `data()`.
struct placement {
  /// A view may be within `max_rank` while what it looks at is not.
  static constexpr int capacity = 64;

  void push(isize extent, isize stride) {
    if (rank == capacity && !check_rank("borrow", rank + 1)) {
      return;
    }
    shape[rank] = extent;
    strides[rank++] = extent == 1 ? 0 : stride;
  }

  bool empty() const { return std::find(shape, shape + rank, 0) != shape + rank; }

  int rank = 0;
  /// If not, only the shape means anything.
  bool is_strided = true;
  isize offset = 0;
  isize shape[capacity];
  isize strides[capacity];
};

/// A closed interval of positions.
struct position_range {
  isize lowest, highest;
};

/// Saturates, so that an overflow is outside any storage.
inline position_range reach_of(const placement& place) {
  position_range reach{place.offset, place.offset};
  for (int a = 0; a < place.rank; ++a) {
    isize length = 0;
    isize& end = place.strides[a] < 0 ? reach.lowest : reach.highest;
    if (__builtin_mul_overflow(place.shape[a] - 1, place.strides[a], &length) ||
        __builtin_add_overflow(end, length, &end)) {
      return {INT64_MIN, INT64_MAX};
    }
  }
  return reach;
}

/// Wraps around, because the limits of a layout are checked only at the end.
inline isize wrapping_product(isize left, isize right, isize plus = 0) {
  using bits = std::uint64_t;
  return static_cast<isize>(static_cast<bits>(left) * static_cast<bits>(right) +
                            static_cast<bits>(plus));
}

/// xtensor gives a range that runs against its step, such as `range(3, 0, 2)`, a negative length.
template <std::integral I>
isize range_length(I reported) {
  return std::max<isize>(static_cast<std::ptrdiff_t>(reported), 0);
}

template <class S>
inline constexpr bool is_listed_slice = false;

template <class T>
inline constexpr bool is_listed_slice<xt::xkeep_slice<T>> = true;

template <class T>
inline constexpr bool is_listed_slice<xt::xdrop_slice<T>> = true;

/// One argument of `xt::view`.
struct view_slice {
  /// The place in the parent's axis of element `i`.
  isize operator[](isize i) const {
    return listed != nullptr ? look_up(listed, i) : wrapping_product(i, step, start);
  }

  enum { new_axis, index, range } kind;
  isize start, length, step;
  // For a `keep` or a `drop` whose steps are not all equal:
  const void* listed = nullptr;
  isize (*look_up)(const void* listed, isize i) = nullptr;
};

template <class S>
view_slice erase_slice(const S& slice) {
  if constexpr (std::integral<S>) {
    return {view_slice::index, static_cast<isize>(slice), 1, 0};
  } else if constexpr (xt::newaxis_count<S>() == 1) {
    return {view_slice::new_axis, 0, 1, 0};
  } else {
    const isize length = detail::range_length(slice.size());
    const auto at = [](const void* erased, isize i) {
      return static_cast<isize>(
          (*static_cast<const S*>(erased))(static_cast<typename S::size_type>(i)));
    };
    const isize start = length > 0 ? at(&slice, 0) : 0;
    const isize step = length > 1 ? wrapping_product(start, -1, at(&slice, 1)) : 0;
    for (isize i = 2; is_listed_slice<S> && i < length; ++i) {
      if (at(&slice, i) != wrapping_product(i, step, start)) {
        return {view_slice::range, start, length, 0, &slice, at};
      }
    }
    return {view_slice::range, start, length, step};
  }
}

template <class CT, class... S>
std::array<view_slice, sizeof...(S)> slices_of(const xt::xview<CT, S...>& view) {
  return std::apply(
      [](const S&... slices) {
        return std::array<view_slice, sizeof...(S)>{detail::erase_slice(slices)...};
      },
      view.slices());
}

inline bool lies_within(const view_slice& slice, isize extent) {
  const auto is_inside = [&](isize i) { return slice[i] >= 0 && slice[i] < extent; };
  bool fits = slice.length == 0 || (is_inside(0) && is_inside(slice.length - 1));
  for (isize i = 1; fits && slice.listed != nullptr && i < slice.length; ++i) {
    fits = is_inside(i);
  }
  return fits;
}

STREW_NOINLINE inline placement apply_slices(const placement& parent,
                                             std::span<const view_slice> slices) {
  placement place;
  place.is_strided = parent.is_strided;
  place.offset = parent.offset;
  int axis = 0;
  int missed_axis = -1;
  for (const view_slice& slice : slices) {
    if (slice.kind == view_slice::new_axis) {
      place.push(1, 0);
      continue;
    }
    if (axis == parent.rank) {
      fail(error_kind::invalid_argument, "borrow", "the xt::view has too many slices for rank {}",
           {parent.rank});
      return parent;
    }
    missed_axis = lies_within(slice, parent.shape[axis]) ? missed_axis : axis;
    place.is_strided = place.is_strided && slice.listed == nullptr;
    place.offset = wrapping_product(slice.start, parent.strides[axis], place.offset);
    if (slice.kind == view_slice::range) {
      place.push(slice.length, wrapping_product(slice.step, parent.strides[axis]));
    }
    ++axis;
  }
  for (; axis < parent.rank; ++axis) {
    place.push(parent.shape[axis], parent.strides[axis]);
  }
  if (missed_axis >= 0 && !place.empty()) {
    fail(error_kind::out_of_range, "borrow",
         "a slice of the xt::view is outside axis {} of length {}",
         {missed_axis, parent.shape[missed_axis]});
  }
  return place;
}

/// Whether the two have the same axes, apart from those of length 1.
inline bool same_long_axes(const placement& left, const placement& right) {
  for (int l = 0, r = 0;; ++l, ++r) {
    while (l < left.rank && left.shape[l] == 1) {
      ++l;
    }
    while (r < right.rank && right.shape[r] == 1) {
      ++r;
    }
    if (l == left.rank || r == right.rank) {
      return l == left.rank && r == right.rank;
    }
    if (left.shape[l] != right.shape[r] || left.strides[l] != right.strides[r]) {
      return false;
    }
  }
}

/// For a view that xtensor reads from where it takes the parent to be.
inline void check_position(const placement& parent, const placement& as_reported) {
  if (parent.offset != as_reported.offset || !same_long_axes(parent, as_reported)) {
    fail(error_kind::invalid_argument, "borrow",
         "xtensor built this view on another view whose position it gets wrong; borrow "
         "that one, and go on with strew::slice, select or permute");
  }
}

inline void check_reach(position_range reach, position_range storage) {
  if (reach.lowest < storage.lowest || reach.highest > storage.highest) {
    fail(error_kind::out_of_range, "borrow",
         "the view reaches elements {} to {}, but what it looks at holds {} to {}{}",
         {reach.lowest, reach.highest, storage.lowest, storage.highest,
          reach.lowest < 0 ? "; xt::strided_view does not wrap a negative index" : ""});
  }
}

/// A strided view keeps no slices to apply: only an offset and strides, which xtensor worked out
/// from what the parent reported.
STREW_NOINLINE inline void settle_strided_view(placement& place, const placement& parent,
                                               const placement& parent_as_reported,
                                               bool may_be_squeeze, position_range storage) {
  if (place.empty()) {
    return;
  }
  if (may_be_squeeze && place.offset == 0 && same_long_axes(place, parent)) {
    place.offset = parent.offset; // xt::squeeze passes 0, whatever its parent's offset is
  } else {
    check_position(parent, parent_as_reported);
  }
  check_reach(reach_of(place), storage);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
