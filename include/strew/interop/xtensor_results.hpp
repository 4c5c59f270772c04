#pragma once

// Fresh results on the CPU are xtensor's arrays.

#include "strew/arguments/forms.hpp"
#include "strew/interop/xtensor.hpp"
#include "strew/platform/huge_pages.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// Touches none of the new elements, if their type allows.
template <class Array>
STREW_NOINLINE void resize_xarray(Array& tensor, const layout& shape) {
  typename Array::shape_type extents(static_cast<std::size_t>(shape.rank));
  for (int a = 0; a < shape.rank; ++a) {
    extents[static_cast<std::size_t>(a)] = static_cast<std::size_t>(shape.shape[a]);
  }
  tensor.resize(extents);
  detail::prefer_huge_pages(tensor.data(), tensor.size() * sizeof(*tensor.data()));
}

} // namespace STREW_BUILD

template <class T>
struct fresh_tensor<T, tensor_view<T>> {
  using type = xt::xarray<T, xt::layout_type::row_major>;

  STREW_INLINE static bool resize(const char* /*op*/, type& tensor, const layout& shape) {
    detail::resize_xarray(tensor, shape);
    return true;
  }
};

} // namespace strew::inline STREW_RELEASE::detail
