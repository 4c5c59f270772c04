#pragma once

// The kernels that add elements. The order of every sum depends on shapes and indices alone.

#include <complex>

#include "strew/kernels/moves.hpp"

namespace strew::detail::inline STREW_BUILD {

template <class T>
struct gradient_sum : std::type_identity<T> {};
template <floating_type T>
  requires(sizeof(T) <= 4)
struct gradient_sum<T> : std::conditional<sizeof(T) == 2, float, double> {};
template <floating_type T>
struct gradient_sum<std::complex<T>>
    : std::type_identity<std::complex<typename gradient_sum<T>::type>> {};

/// The type that gradients of type `T` are summed in.
template <class T>
using sum_of = typename gradient_sum<T>::type;

/// Addition that wraps for integers, and is "or" for bool.
template <class T>
STREW_INLINE T plus(T left, T right) {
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

/// Slice `source` of a value is added to slice `position` of the destination.
struct addend {
  isize position;
  isize source;
  auto operator<=>(const addend&) const = default;
};

} // namespace strew::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/kernels/sum.inl"
#include "strew/simd/for_each_backend.inl"
