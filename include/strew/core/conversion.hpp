#pragma once

// How an element of a tensor becomes one of another type, on any device.

#include "strew/core/float_bits.hpp"
#include "strew/platform/arithmetic.hpp"

#include <limits>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
concept complex_floating = complex_type<T> && floating_type<typename T::value_type>;

/// Numbers convert within their kind. Integers and floats do not mix, as many engines hold the bits
/// of halves in `uint16_t`.
template <class From, class To>
concept converts_to = std::same_as<From, To> || (std::same_as<From, bool> && number_type<To>) ||
                      (integer_element<From> && integer_element<To>) ||
                      (floating_type<From> && (floating_type<To> || complex_floating<To>)) ||
                      (complex_floating<From> && complex_floating<To>);

/// Whether the bits of a `From` already are those of the same `To`.
template <class From, class To>
concept same_bits =
    std::same_as<From, To> || std::same_as<signed_canonical<From>, signed_canonical<To>>;

/// Whether some `From` does not fit in a `To`.
template <class From, class To>
concept narrows_to = integer_element<From> && integer_element<To> &&
                     (std::numeric_limits<From>::digits > std::numeric_limits<To>::digits ||
                      (std::is_signed_v<From> && !std::is_signed_v<To>));

/// 0 just if `value` fits in a `To`, which it narrows to.
template <class To, class From>
STREW_INLINE STREW_ANYWHERE auto excess_bits(From value) {
  using word = std::make_unsigned_t<From>;
  constexpr int digits = std::numeric_limits<To>::digits;
  if constexpr (std::is_signed_v<From> && std::is_signed_v<To>) {
    return static_cast<word>(static_cast<word>(static_cast<word>(value) + (word{1} << digits)) >>
                             (digits + 1));
  } else {
    constexpr int own_digits = std::numeric_limits<From>::digits;
    return static_cast<word>(static_cast<word>(value) >>
                             (digits < own_digits ? digits : own_digits));
  }
}

/// NaN counts, and -0 does not. It looks at bits, so that no floating-point mode matters.
template <class T>
STREW_INLINE STREW_ANYWHERE bool is_nonzero(const T& value) {
  if constexpr (complex_type<T>) {
    return (int{detail::is_nonzero(value.real())} | int{detail::is_nonzero(value.imag())}) != 0;
  } else if constexpr (floating_type<T> && sizeof(T) <= 8) {
    return static_cast<bits_of<T>>(load_element<bits_of<T>>(&value) << 1) != 0;
  } else if constexpr (floating_type<T>) {
    const auto size = load_element<long_float<T>>(&value).size();
    return (size.high | size.low) != 0;
  } else {
    return value != 0;
  }
}

/// The `From` at `element` as a `To`, rounded once and unchecked. Both types are canonical.
template <class To, class From>
STREW_INLINE STREW_ANYWHERE To converted(const void* element) {
  if constexpr (complex_type<To> && !complex_type<From>) {
    return {detail::converted<typename To::value_type, From>(element), {}};
  } else if constexpr (std::same_as<From, bool>) {
    return detail::rounded_to<To>(static_cast<std::uint8_t>(load_element<bool>(element)));
  } else if constexpr (std::same_as<To, bool>) {
    return detail::is_nonzero(load_element<From>(element));
  } else if constexpr (std::integral<From> && sizeof(From) == 8 && std::same_as<To, float>) {
    return ieee::convert<float>(ieee::convert<double>(load_element<From>(element))); // a parameter
  } else {
    return detail::rounded_to<To>(load_element<From>(element));
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
