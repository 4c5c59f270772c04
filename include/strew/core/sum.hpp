#pragma once

// How elements add up, on any device.

#include "strew/core/element.hpp"
#include "strew/platform/arithmetic.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
struct gradient_sum : std::type_identity<T> {};
template <floating_type T>
  requires(sizeof(T) <= 4)
struct gradient_sum<T> : std::conditional<sizeof(T) == 2, float, double> {};
template <floating_type T>
struct gradient_sum<complex_pair<T>>
    : std::type_identity<complex_pair<typename gradient_sum<T>::type>> {};

/// The type that gradients of the canonical type `T` are summed in.
template <class T>
using sum_of = typename gradient_sum<T>::type;

/// Addition that wraps for integers, and is "or" for bool.
template <class T>
STREW_INLINE STREW_ANYWHERE T plus(T left, T right) {
  if constexpr (std::same_as<T, bool>) {
    return left || right;
  } else if constexpr (std::integral<T>) {
    using word = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<word>(left) + static_cast<word>(right));
  } else if constexpr (complex_type<T>) {
    return {detail::plus(left.real(), right.real()), detail::plus(left.imag(), right.imag())};
  } else {
    return ieee::add(left, right);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
