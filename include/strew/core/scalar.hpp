#pragma once

#include <cmath>
#include <limits>
#include <utility>

#include "strew/core/element.hpp"
#include "strew/core/error.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Looks at the bits, through a volatile, because -ffast-math folds `std::isfinite` to true.
template <class T>
bool is_finite(const T& value) {
  if constexpr (std::integral<T>) {
    return true;
  } else if constexpr (sizeof(T) > sizeof(double)) {
    return std::isfinite(value) &&
           (std::fabs(value) > 1e308L || is_finite(static_cast<double>(value)));
  } else if constexpr (float16_type<T>) {
    return is_finite(widened(value));
  } else {
    constexpr auto exponent =
        static_cast<bits_of<T>>(sizeof(T) == 4 ? 0x7F800000U : 0x7FF0000000000000U);
    const volatile auto bits = load_element<bits_of<T>>(&value);
    return (bits & exponent) != exponent;
  }
}

/// Whether `value`, truncated, is a value of the integer type `T`.
template <std::integral T, class From>
bool fits_integer(const From& value) {
  using limits = std::numeric_limits<T>;
  if constexpr (std::integral<From>) {
    // Unary plus turns bool and the character types into ones that cmp_less takes.
    return !std::cmp_less(+value, +limits::min()) && !std::cmp_less(+limits::max(), +value);
  } else {
    const From whole = std::trunc(value);
    const From past_max = std::ldexp(From{1}, limits::digits);
    return is_finite(value) && whole >= static_cast<From>(limits::min()) && whole < past_max;
  }
}

/// Converts a scalar argument to the element type, or throws if it is out of range.
template <class T, class From>
T checked_scalar(const char* op, const char* name, const From& value) {
  if constexpr (std::same_as<T, From>) {
    return value;
  } else if constexpr (complex_type<T> && complex_type<From>) {
    using part = typename T::value_type;
    return {checked_scalar<part>(op, name, value.real()),
            checked_scalar<part>(op, name, value.imag())};
  } else if constexpr (complex_type<T>) {
    return {checked_scalar<typename T::value_type>(op, name, value)};
  } else if constexpr (std::same_as<T, bool> && complex_type<From>) {
    return checked_scalar<bool>(op, name, value.real()) ||
           checked_scalar<bool>(op, name, value.imag());
  } else if constexpr (std::same_as<T, bool>) {
    return !is_finite(value) || widened(value) != 0;
  } else if constexpr (std::integral<T>) {
    if (!fits_integer<T>(widened(value))) {
      fail(error::invalid_argument, op, "{} {} is outside the element type's range, {} to {}",
           {name, +widened(value), +std::numeric_limits<T>::min(), +std::numeric_limits<T>::max()});
    }
    return rounded_to<T>(value);
  } else {
    const T rounded = rounded_to<T>(value);
    if (is_finite(value) && !is_finite(rounded)) {
      fail(error::invalid_argument, op, "{} {} is outside the range of the {}-bit floating type",
           {name, +widened(value), 8 * sizeof(T)});
    }
    return rounded;
  }
}

/// The pairs of types that `checked_scalar` takes.
template <class From, class T>
concept scalar_for = std::same_as<From, T> || (number_type<T> && real_type<From>) ||
                     (complex_type<From> && (complex_type<T> || std::same_as<T, bool>));

} // namespace strew::detail::inline STREW_BUILD
