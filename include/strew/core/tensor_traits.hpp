#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include "strew/core/tensor_view.hpp"

namespace xt {
template <class Derived>
class xexpression; // NOLINT(readability-redundant-declaration)
} // namespace xt

namespace strew::inline STREW_RELEASE {
namespace detail {

template <class Derived>
void is_xexpression(const xt::xexpression<Derived>* /*base*/);

/// Known without xtensor's headers, so that base.hpp can refuse one rather than take it for a flat
/// range.
template <class X>
concept xtensor_like = requires(std::remove_reference_t<X>* x) { detail::is_xexpression(x); };

/// Appends an axis for each extent of a built-in array.
template <class Array>
STREW_INLINE void push_array_axes(layout& axes) {
  if constexpr (std::is_array_v<Array>) {
    using item = std::remove_extent_t<Array>;
    axes.push(std::extent_v<Array>, size_of<item> / size_of<std::remove_all_extents_t<item>>);
    push_array_axes<item>(axes);
  }
}

} // namespace detail

/// Specialise this to make your own type a destination and an input. `is_view` is optional: if it
/// is true, temporaries can be written to.
///
///     template <>
///     struct strew::tensor_traits<image> {
///       static constexpr bool is_view = false;
///       static auto borrow(auto& x) { return strew::borrow(x.pixels.data(), {x.rows, x.cols}); }
///     };
///
/// Unspecialised, it takes contiguous ranges as tensors of rank 1, with one more axis for each
/// extent of elements that are built-in arrays.
template <class Tensor>
struct tensor_traits {
  static constexpr bool is_view = std::ranges::borrowed_range<Tensor>;

  template <class R>
    requires std::ranges::contiguous_range<R&> && std::ranges::sized_range<R&> &&
             (!detail::xtensor_like<R>)
  STREW_INLINE static auto borrow(R& range) {
    auto* data = std::ranges::data(range);
    using item = std::remove_pointer_t<decltype(data)>;
    using T = std::remove_all_extents_t<item>;
    static_assert(std::rank_v<item> < detail::max_rank, "strew: the limit on rank is 16");
    detail::layout axes;
    axes.push(static_cast<detail::isize>(std::ranges::size(range)),
              detail::size_of<item> / detail::size_of<T>);
    detail::push_array_axes<item>(axes);
    return detail::view_access::make<tensor_view<T>>(reinterpret_cast<T*>(data), axes);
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

/// Whether `X` is xtensor's, and strew.hpp has not been included.
template <class X>
concept lacks_xtensor_header =
    xtensor_like<X> && !has_memory<X> && !requires { traits_of<X>::knows_xtensor; };

/// Whether `X` may lack the memory that `borrow` needs, and as an input is then evaluated.
template <class X>
concept expression_like = (xtensor_like<X> && !has_memory<X>) || traits_of<X>::is_expression;

/// Whether `X` has the members of some library's tensor, and strew has not been told of it.
template <class X, class Plain = std::remove_cvref_t<X>>
concept unknown_tensor =
    !has_memory<X> && !expression_like<X> && !std::ranges::input_range<Plain> &&
    (requires(Plain x) { x.rows(); } || requires(Plain x) { x.dimensions(); } ||
     requires(Plain x) { x.extents(); } || requires(Plain x) { x.sizes(); } ||
     requires(Plain x) { x.shape(); } || requires(Plain x) { x.shape[0]; } ||
     requires(Plain x) { x.dl_tensor; });

template <class X>
constexpr void refuse_unknown_tensor() {
  static_assert(never<X>,
                "strew: this type is no tensor to strew; include <strew/interop/eigen.hpp> or "
                "<strew/interop/mdspan.hpp>, call borrow<T> from <strew/interop/dlpack.hpp>, or "
                "specialise strew::tensor_traits");
}

/// What the view functions accept. One with a shape but no memory then gets an error that explains.
template <class X>
concept viewable =
    has_memory<X> || expression_like<X> || unknown_tensor<X> || requires(X& x) { x.shape(); };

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
[[nodiscard]] auto borrow(X&& x) {
  if constexpr (detail::has_memory<X>) {
    static_assert(detail::outlives_call<X>, "strew: this temporary owns its data, so a view of it "
                                            "would dangle; store it in a variable first");
    auto view = detail::traits_of<X>::borrow(x);
    if (detail::has_failed()) {
      view = {};
    }
    return view;
  } else if constexpr (detail::unknown_tensor<X>) {
    detail::refuse_unknown_tensor<std::remove_cvref_t<X>>();
    return tensor_view<const bool>();
  } else if constexpr (detail::lacks_xtensor_header<X>) {
    static_assert(detail::never<X>, "strew: for xtensor's types, include <strew/strew.hpp>");
    return tensor_view<const bool>();
  } else {
    static_assert(detail::has_memory<X>,
                  "strew: this has no strided memory to view; store an expression in a container "
                  "first, and specialise strew::tensor_traits for a type of your own");
    return tensor_view<const bool>();
  }
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE
