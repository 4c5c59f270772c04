#pragma once

// Where the elements of xtensor's containers and views lie. What a view reports is not always so:
// this starts from the container, and applies or checks each view on top of it.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "strew/interop/xtensor_python.hpp"
#include "strew/interop/xtensor_slices.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class E>
const auto& container_under(const E& e) {
  if constexpr (stored_container<E>) {
    return e;
  } else {
    return detail::container_under(e.expression());
  }
}

/// Appends the axes of a container to a `layout` or a `placement`.
template <stored_container E, class Axes>
STREW_INLINE void push_container_axes(const E& e, Axes& axes) {
  constexpr bool has_any_strides = E::static_layout == xt::layout_type::dynamic;
  if constexpr (has_any_strides) {
    detail::check_numpy_strides(e);
  }
  auto strides = e.strides().begin();
  for (const auto extent : e.shape()) {
    const auto stride = static_cast<isize>(*strides++);
    axes.push(integer(extent), has_any_strides
                                   ? detail::signed_stride(stride, sizeof(typename E::value_type))
                                   : stride);
  }
}

template <class View>
placement reported_placement(const View& view) {
  constexpr std::size_t item_size = sizeof(typename View::value_type);
  placement place;
  place.offset = detail::wrapped_like_an_address(view.data_offset(), item_size);
  const auto& strides = view.strides();
  auto stride = strides.begin();
  bool complete = true;
  for (const auto extent : view.shape()) {
    complete = complete && stride != strides.end();
    place.push(detail::range_length(extent),
               complete
                   ? detail::wrapped_like_an_address(static_cast<std::size_t>(*stride++), item_size)
                   : 0);
  }
  if (!complete && !place.empty()) {
    fail(error_kind::invalid_argument, "borrow",
         "the strided view has fewer strides than axes, as xt::squeeze leaves when a stride is 0; "
         "name the axes to squeeze");
  }
  return place;
}

template <class E>
  requires has_known_place<E>
placement placement_of(const E& e);

/// An adaptor with strides of its own may reach beyond the size that its storage reports.
template <stored_container E>
position_range storage_of(const E& container) {
  const placement place = detail::placement_of(container);
  const position_range reach = place.empty() ? position_range{0, -1} : reach_of(place);
  return {reach.lowest, std::max<isize>(reach.highest, integer(container.storage().size()) - 1)};
}

/// The address that the placement of `e` counts from.
template <class E>
const auto* base_of(const E& e) {
  return detail::container_under(e).data();
}

/// `place` counts through the elements of `parent`. Makes it count through memory, if those
/// elements are one line.
STREW_NOINLINE inline void settle_flat_view(placement& place, const placement& parent,
                                            bool is_row_major) {
  isize size = 1;
  isize step = 0;
  bool is_line = parent.is_strided;
  for (int k = 0; k < parent.rank; ++k) {
    const int a = is_row_major ? parent.rank - 1 - k : k;
    step = size == 1 ? parent.strides[a] : step;
    is_line =
        is_line && (parent.shape[a] == 1 || parent.strides[a] == wrapping_product(size, step));
    size = wrapping_product(size, parent.shape[a]);
  }
  if (place.empty() || has_failed()) {
    return;
  }
  check_reach(reach_of(place), {0, size - 1});
  for (int a = 0; a < place.rank; ++a) {
    place.strides[a] = wrapping_product(place.strides[a], step);
  }
  place.offset = wrapping_product(place.offset, step, parent.offset);
  place.is_strided = is_line;
}

template <class E>
  requires has_known_place<E>
placement placement_of(const E& e) {
  if constexpr (stored_container<E>) {
    placement place;
    place.offset = static_cast<isize>(e.data_offset());
    detail::push_container_axes(e, place);
    return place;
  } else if constexpr (is_xview<E>) {
    // After a newaxis, the view's data_offset() and operator() pair slices with the wrong axes.
    return detail::apply_slices(detail::placement_of(e.expression()), detail::slices_of(e));
  } else if constexpr (built_on_parent<E>) {
    placement place = detail::reported_placement(e);
    detail::settle_flat_view(place, detail::placement_of(e.expression()),
                             flat_order<E> == xt::layout_type::row_major);
    return place;
  } else {
    constexpr bool may_be_squeeze =
        std::same_as<typename E::shape_type, xt::dynamic_shape<std::size_t>>;
    const placement parent = detail::placement_of(e.expression());
    const position_range storage = detail::storage_of(detail::container_under(e));
    placement place = detail::reported_placement(e);
    if constexpr (stored_container<typename E::xexpression_type>) {
      detail::settle_strided_view(place, parent, parent, false, storage);
    } else {
      detail::settle_strided_view(place, parent, detail::reported_placement(e.expression()),
                                  may_be_squeeze, storage);
    }
    return place;
  }
}

/// Copies the axes of a placement, and returns the address of its first element.
template <class T>
const T* unpack(const placement& place, const T* base, layout& axes) {
  if (has_failed() || !check_rank("borrow", place.rank)) {
    return nullptr;
  }
  for (int a = 0; a < place.rank; ++a) {
    axes.push(place.shape[a], place.strides[a]);
  }
  return place.empty() || base == nullptr ? base : base + place.offset;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
