#pragma once

#include <utility>

#include "strew/core/reshaping.hpp"
#include "strew/core/slicing.hpp"
#include "strew/core/tensor_traits.hpp"
#include "strew/plan/broadcast.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail::inline STREW_BUILD {

/// A view of `x` after `change(layout, origin)`, which returns whether it could be made.
template <class X, class Change>
auto derive_view(X&& x, Change change) {
  auto view = strew::borrow(std::forward<X>(x));
  isize origin = 0;
  if (!has_failed() && change(view_access::axes(view), origin)) {
    view_access::advance(view, origin);
  } else {
    view = {};
  }
  return view;
}

template <class X, class Part>
auto narrowed_view(const char* op, X&& x, const Part& part) {
  return detail::derive_view(std::forward<X>(x), [&](layout& axes, isize& origin) {
    return detail::narrow(op, part, axes, origin);
  });
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Views a range of one axis, by Python's slice rules.
///
///     auto mirrored = strew::slice(image, {.axis = 1, .step = -1});
template <detail::viewable X>
[[nodiscard]] auto slice(X&& x, const slice_spec& range) {
  return detail::narrowed_view("slice", std::forward<X>(x), range);
}

/// Views the slice that has one range on each of `axes`.
///
///     auto crop = strew::slice(image, {0, 1}, {top, left}, {bottom, right}, {1, 1});
template <detail::viewable X>
[[nodiscard]] auto slice(X&& x, const detail::axis_list& axes, const detail::axis_list& starts,
                         const detail::axis_list& ends, const detail::axis_list& strides) {
  return detail::narrowed_view("slice", std::forward<X>(x),
                               detail::slice_lists{axes, starts, ends, strides});
}

/// Views the slice at one index of `axis`, without that axis.
///
///     auto last_token = strew::select(logits, 1, -1);
template <detail::viewable X>
[[nodiscard]] auto select(X&& x, detail::axis_number axis, detail::integer index) {
  return detail::narrowed_view("select", std::forward<X>(x), detail::index_spec{axis, index});
}

/// Views a diagonal of two axes as the last axis, after the others.
///
///     auto variances = strew::diagonal(covariances, 0, -2, -1);
template <detail::viewable X>
[[nodiscard]] auto diagonal(X&& x, detail::integer offset = 0, detail::axis_number axis1 = 0,
                            detail::axis_number axis2 = 1) {
  return detail::narrowed_view("diagonal", std::forward<X>(x),
                               detail::diagonal_spec{offset, axis1, axis2});
}

/// Views `x` with its axes reordered: axis `i` of the result is `order[i]` of `x`.
///
///     auto channels_first = strew::permute(image, {2, 0, 1});
template <detail::viewable X>
[[nodiscard]] auto permute(X&& x, const detail::axis_list& order) {
  return detail::derive_view(
      std::forward<X>(x), [&](detail::layout& axes, detail::isize& /*origin*/) {
        if (!detail::check_length("permute", "axes", order)) {
          return false;
        }
        if (order.size() != axes.rank) {
          return detail::fail(error_kind::invalid_argument, "permute",
                              "{} axes are given for shape {}", {order.size(), axes.extents()});
        }
        const detail::layout before = axes;
        detail::distinct_axes distinct;
        for (int a = 0; a < order.size(); ++a) {
          if (!distinct.check("permute", order[a], before.rank)) {
            return false;
          }
          const int from = detail::wrapped_axis(order[a], before.rank);
          axes.shape[a] = before.shape[from];
          axes.strides[a] = before.strides[from];
        }
        return true;
      });
}

/// Views `x` with a new axis of length 1, which is `axis` of the result.
///
///     auto per_token = strew::unsqueeze(is_image, -1);
template <detail::viewable X>
[[nodiscard]] auto unsqueeze(X&& x, detail::axis_number axis) {
  return detail::derive_view(std::forward<X>(x),
                             [&](detail::layout& axes, detail::isize& /*origin*/) {
                               if (!detail::check_rank("unsqueeze", axes.rank + 1) ||
                                   !detail::check_axis("unsqueeze", axis, axes.rank + 1)) {
                                 return false;
                               }
                               const int added = detail::wrapped_axis(axis, axes.rank + 1);
                               axes.push(1, 0);
                               for (int a = axes.rank - 1; a > added; --a) {
                                 std::swap(axes.shape[a], axes.shape[a - 1]);
                                 std::swap(axes.strides[a], axes.strides[a - 1]);
                               }
                               return true;
                             });
}

/// Views the elements of `x`, in row-major order, in another shape. One extent may be -1. It throws
/// if that would need a copy.
///
///     auto rows = strew::reshape(embeds, {-1, hidden});
template <detail::viewable X>
[[nodiscard]] auto reshape(X&& x, const detail::axis_list& shape) {
  constexpr auto item_size = detail::isize{sizeof *strew::borrow(std::forward<X>(x)).data()};
  return detail::derive_view(std::forward<X>(x),
                             [&](detail::layout& axes, detail::isize& /*origin*/) {
                               return detail::reshape_axes("reshape", axes, shape, item_size);
                             });
}

/// Views `x` repeated to fill `shape`. If that repeats any element, the view can only be an input.
///
///     auto every_row = strew::broadcast_to(bias, {rows, cols});
template <detail::viewable X>
[[nodiscard]] auto broadcast_to(X&& x, const detail::axis_list& shape) {
  constexpr auto item_size = detail::isize{sizeof *strew::borrow(std::forward<X>(x)).data()};
  return detail::derive_view(
      std::forward<X>(x), [&](detail::layout& axes, detail::isize& /*origin*/) {
        const detail::layout target = detail::dense_layout("broadcast_to", shape, item_size);
        if (detail::has_failed() || !detail::check_broadcast("broadcast_to", "x", axes, target)) {
          return false;
        }
        axes = detail::broadcast(axes, target);
        return true;
      });
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE
