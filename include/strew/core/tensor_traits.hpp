#pragma once

#include <ranges>
#include <type_traits>

#include "strew/core/tensor_view.hpp"

namespace strew {

/// Specialise this to make your own type a destination and an input.
///
///     template <>
///     struct strew::tensor_traits<image> {
///       static constexpr bool is_view = false; // optional; true lets temporaries be written to
///       static auto borrow(auto& x) { return strew::borrow(x.pixels.data(), {x.height, x.width});
///       }
///     };
///
/// Unspecialised, it takes contiguous ranges as tensors of rank 1.
template <class Tensor>
struct tensor_traits {
  static constexpr bool is_view = std::ranges::borrowed_range<Tensor>;

  template <class R>
    requires std::ranges::contiguous_range<R&> && std::ranges::sized_range<R&>
  STREW_INLINE static auto borrow(R& range) {
    return strew::borrow(std::ranges::data(range), {std::ranges::size(range)});
  }
};

template <class T>
struct tensor_traits<tensor_view<T>> {
  static constexpr bool is_view = true;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a copy would slow tiny calls
  STREW_INLINE static const tensor_view<T>& borrow(const tensor_view<T>& view) { return view; }
};

namespace detail {

template <class X>
using traits_of = tensor_traits<std::remove_cvref_t<X>>;

/// A tensor whose elements lie in memory at fixed strides.
template <class X>
concept has_memory = requires(std::remove_reference_t<X>& x) { traits_of<X>::borrow(x); };

/// What the view functions accept. One with a shape but no memory then gets an error that explains.
template <class X>
concept viewable = has_memory<X> || requires(X& x) { x.shape(); };

/// Whether the elements outlive the expression that passes an `X&&`.
template <class X>
concept outlives_call = std::is_lvalue_reference_v<X> || traits_of<X>::is_view;

} // namespace detail

inline namespace STREW_BUILD {

/// Views any supported tensor type, without a copy.
///
///     xt::xarray<float> a = xt::zeros<float>({2, 3});
///     strew::tensor_view<float> view = strew::borrow(a);
template <detail::viewable X>
auto borrow(X&& x) {
  if constexpr (detail::has_memory<X>) {
    static_assert(detail::outlives_call<X>, "strew: this temporary owns its data, so a view of it "
                                            "would dangle; store it in a variable first");
    return detail::traits_of<X>::borrow(x);
  } else {
    static_assert(detail::has_memory<X>, "strew: this has no strided memory to view; store an "
                                         "expression in an xt::xarray first, and specialise "
                                         "strew::tensor_traits for a type of your own");
    return tensor_view<const bool>();
  }
}

} // namespace STREW_BUILD
} // namespace strew
