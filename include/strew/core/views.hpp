#pragma once

#include <utility>

#include "strew/core/broadcast.hpp"
#include "strew/core/slicing.hpp"
#include "strew/core/tensor_traits.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// A view of `x` after `change`, which edits the layout and returns the move of the origin.
template <class X, class Change>
auto derive_view(X&& x, Change change) {
  auto view = strew::borrow(std::forward<X>(x));
  view_access::advance(view, change(view_access::axes(view)));
  return view;
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Views a range of one axis, by Python's slice rules.
///
///     auto mirrored = strew::slice(image, {.axis = 1, .step = -1});
template <detail::viewable X>
auto slice(X&& x, const slice_spec& range) {
  return detail::derive_view(std::forward<X>(x), [&](detail::layout& axes) {
    const int axis = detail::checked_axis("slice", range.axis, axes.rank);
    return detail::slice_axis("slice", axes, axis, range);
  });
}

/// Views the slice at one index of `axis`, without that axis.
///
///     auto last_token = strew::select(logits, 1, -1);
template <detail::viewable X>
auto select(X&& x, detail::integer axis, detail::integer index) {
  return detail::derive_view(std::forward<X>(x), [&](detail::layout& axes) {
    return detail::select_index("select", axes, axis, index);
  });
}

/// Views a diagonal of two axes as the last axis, after the others.
///
///     auto variances = strew::diagonal(covariances, 0, -2, -1);
template <detail::viewable X>
auto diagonal(X&& x, detail::integer offset = 0, detail::integer axis1 = 0,
              detail::integer axis2 = 1) {
  return detail::derive_view(std::forward<X>(x), [&](detail::layout& axes) {
    return detail::take_diagonal("diagonal", axes, offset, axis1, axis2);
  });
}

/// Views `x` with its axes reordered: axis `i` of the result is `order[i]` of `x`.
///
///     auto channels_first = strew::permute(image, {2, 0, 1});
template <detail::viewable X>
auto permute(X&& x, const detail::axis_list& order) {
  return detail::derive_view(std::forward<X>(x), [&](detail::layout& axes) {
    detail::check_length("permute", "axes", order);
    if (order.size() != axes.rank) {
      detail::fail(detail::error::invalid_argument, "permute", "{} axes are given for shape {}",
                   {order.size(), axes.extents()});
    }
    const detail::layout before = axes;
    detail::distinct_axes distinct;
    for (int a = 0; a < order.size(); ++a) {
      const int from = distinct.checked("permute", order[a], before.rank);
      axes.shape[a] = before.shape[from];
      axes.strides[a] = before.strides[from];
    }
    return 0;
  });
}

/// Views `x` with a new axis of length 1, which is `axis` of the result.
///
///     auto per_token = strew::unsqueeze(is_image, -1);
template <detail::viewable X>
auto unsqueeze(X&& x, detail::integer axis) {
  return detail::derive_view(std::forward<X>(x), [&](detail::layout& axes) {
    detail::check_rank("unsqueeze", axes.rank + 1);
    const int added = detail::checked_axis("unsqueeze", axis, axes.rank + 1);
    axes.push(1, 0);
    for (int a = axes.rank - 1; a > added; --a) {
      std::swap(axes.shape[a], axes.shape[a - 1]);
      std::swap(axes.strides[a], axes.strides[a - 1]);
    }
    return 0;
  });
}

/// Views `x` repeated to fill `shape`. If that repeats any element, the view can only be an input.
///
///     auto every_row = strew::broadcast_to(bias, {rows, cols});
template <detail::viewable X>
auto broadcast_to(X&& x, const detail::axis_list& shape) {
  using view = decltype(strew::borrow(std::forward<X>(x)));
  constexpr auto item_size = detail::size_of<typename view::element_type>;
  return detail::derive_view(std::forward<X>(x), [&](detail::layout& axes) {
    const detail::layout target = detail::dense_layout("broadcast_to", shape, item_size);
    detail::check_broadcast("broadcast_to", "x", axes, target);
    axes = detail::broadcast(axes, target);
    return 0;
  });
}

} // namespace STREW_BUILD
} // namespace strew
