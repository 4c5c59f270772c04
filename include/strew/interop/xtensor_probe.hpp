#pragma once

// The strides of any view: from how it was made if that tells, and else from its elements.

#include "strew/interop/xtensor_view_readers.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Finds the strides of a view from the addresses of its elements. It checks every element, or with
/// `lines_suffice` one line along each axis.
STREW_NOINLINE inline bool probe_strides(const axis_numbers& shape, isize item_size,
                                         bool lines_suffice,
                                         function_ref<const void*(const isize*)> element,
                                         layout& axes) {
  axis_numbers index(shape.size(), 0);
  const auto first = reinterpret_cast<std::uintptr_t>(element(index.end()));
  const auto distance = [&] {
    return isize{
        static_cast<std::intptr_t>(reinterpret_cast<std::uintptr_t>(element(index.end())) - first)};
  };
  const auto is_in_place = [&] {
    isize position = 0;
    for (std::size_t a = 0; a < index.size(); ++a) {
      position = wrapping_product(index[a], axes.strides[a], position);
    }
    return distance() == wrapping_product(position, item_size);
  };
  bool is_strided = true;
  for (std::size_t a = 0; a < index.size(); index[a++] = 0) {
    while (is_strided && ++index[a] < shape[a]) {
      axes.strides[a] = index[a] == 1 ? distance() / item_size : axes.strides[a];
      is_strided = is_in_place();
    }
  }
  while (is_strided && !lines_suffice && advance(index, shape)) {
    is_strided = is_in_place();
  }
  return is_strided ||
         fail(error_kind::invalid_argument, "borrow",
              "the elements of this xtensor view do not lie at fixed strides; for listed "
              "slices, use strew::index_copy or index_fill");
}

/// Fills `axes`, and returns the address of the first element.
template <class E>
const typename E::value_type* locate(const E& e, layout& axes) {
  using T = typename E::value_type;
  if constexpr (has_known_place<E>) {
    if (const placement place = detail::placement_of(e); in_memory<E> || place.is_strided) {
      return detail::unpack(place, detail::base_of(e), axes);
    }
  }
  if constexpr (!in_memory<E>) {
    element_reader<E> reader("borrow", e);
    axes = dense_layout("borrow", reader.shape, size_of<T>);
    const auto element = [&](const isize* end) { return std::addressof(reader.at(end)); };
    if (!has_failed() && axes.size() != 0 &&
        probe_strides(reader.shape, size_of<T>, has_separate_axes<E>, element, axes)) {
      return element(axis_numbers(reader.shape.size(), 0).end());
    }
  }
  return nullptr;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
