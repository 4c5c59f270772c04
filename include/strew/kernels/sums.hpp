#pragma once

// The kernels that add elements. The order of every sum depends on shapes and indices alone.

#include <complex>

#include "strew/kernels/moves.hpp"

namespace strew::detail::inline STREW_BUILD {

/// The type that gradients of type `T` are summed in.
template <class T>
using sum_of =
    std::conditional_t<float16_type<T>, float,
                       std::conditional_t<std::same_as<T, float>, double,
                                          std::conditional_t<std::same_as<T, std::complex<float>>,
                                                             std::complex<double>, T>>>;

/// Addition that wraps for integers, and is "or" for bool.
template <class T>
T plus(T left, T right) {
  if constexpr (std::same_as<T, bool>) {
    return left || right;
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(static_cast<bits_of<T>>(left) + static_cast<bits_of<T>>(right));
  } else {
    return left + right;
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
