#pragma once

#include "strew/core/conversion.hpp"
#include "strew/core/element.hpp"

#include <limits>

#include "strew/core/error.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Looks at the bits, through a volatile, because -ffast-math folds `std::isfinite` to true.
template <real_type T>
bool is_finite(const T& value) {
  if constexpr (float16_type<T>) {
    return detail::is_finite(detail::widened(value));
  } else if constexpr (std::integral<T>) {
    return true;
  } else {
    using field = exponent_field<T>;
    const volatile auto bits =
        load_element<std::uint16_t>(reinterpret_cast<const std::byte*>(&value) + field::offset);
    return (bits & field::mask) != field::mask;
  }
}

/// Whether `value`, truncated, is a value of the integer type `T`.
template <std::integral T, class From>
bool fits_integer(const From& value) {
  if constexpr (std::integral<From>) {
    const auto narrowed = static_cast<T>(value);
    return static_cast<From>(narrowed) == value && (narrowed > T{}) == (value > From{});
  } else {
    // Both are powers of two or 0, and so exact. Half of the end, as float ends below 2^128.
    const auto least = static_cast<From>(std::numeric_limits<T>::min());
    const auto half_of_end = static_cast<From>(T{1} << (std::numeric_limits<T>::digits - 1));
    return detail::is_finite(value) && (value >= least || value - least > -1) &&
           value / 2 < half_of_end;
  }
}

/// For a number that `fits_integer`.
template <class T, class From>
bool is_whole(const From& value) {
  return static_cast<From>(static_cast<T>(value)) == value;
}

/// Converts a real number to a real type other than its own, or fails if that would change it by
/// more than the rounding of a float.
template <class T, class From>
T checked_real(const char* op, const char* name, const From& value) {
  if constexpr (integer_element<T>) {
    const auto number = detail::widened(value);
    const char* text = nullptr;
    if constexpr (std::same_as<T, bool>) {
      text = detail::is_finite(number) && (number == 0 || number == 1)
                 ? nullptr
                 : "{} {} is neither 0 nor 1, but the elements are bool; pass true or false";
    } else if constexpr (std::same_as<T, std::uint16_t> && floating_type<From>) {
      text = detail::is_finite(number) && number == 0
                 ? nullptr
                 : "{} {} is a float, but the elements are uint16_t; pass an integer, or if they "
                   "are halves, declare their type with strew::element_traits";
    } else if (!detail::fits_integer<T>(number)) {
      text = "{} {} is outside the element type's range, {} to {}";
    } else if (!detail::is_whole<T>(number)) {
      text = "{} {} is not a whole number, but the elements are integers; round it first";
    }
    if (text != nullptr) {
      fail(error_kind::invalid_argument, op, text,
           {name, number, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()});
      return 0;
    }
    return detail::rounded_to<T>(value);
  } else {
    const T rounded = detail::rounded_to<T>(value);
    if (!detail::is_finite(rounded) && detail::is_finite(value)) {
      fail(error_kind::invalid_argument, op,
           "{} {} is outside the range of the {}-bit floating type",
           {name, detail::widened(value), 8 * sizeof(T)});
    }
    return rounded;
  }
}

/// Converts a scalar argument to the element type, or fails if it is out of range.
template <class T, class From>
T checked_scalar(const char* op, const char* name, const From& value) {
  if constexpr (std::same_as<T, From>) {
    return value;
  } else if constexpr (plain_enum<From>) {
    return detail::checked_scalar<T>(op, name, detail::as_number(value));
  } else if constexpr (complex_type<T> && complex_type<From>) {
    using part = typename T::value_type;
    return {detail::checked_scalar<part>(op, name, value.real()),
            detail::checked_scalar<part>(op, name, value.imag())};
  } else if constexpr (complex_type<T>) {
    return {detail::checked_scalar<typename T::value_type>(op, name, value)};
  } else if constexpr (complex_type<From>) {
    if (detail::is_nonzero(value.imag())) {
      fail(error_kind::invalid_argument, op,
           "{} has an imaginary part, but the elements are bool; pass true or false", {name});
    }
    return detail::checked_scalar<bool>(op, name, value.real());
  } else if constexpr (integer_element<From>) {
    return detail::checked_real<T>(op, name, value);
  } else {
    const traps_off quiet;
    return detail::checked_real<T>(op, name, quiet.admit(value));
  }
}

/// The pairs of types that `checked_scalar` takes.
template <class From, class T>
concept scalar_for = std::same_as<From, T> || (number_type<T> && real_like<From>) ||
                     (complex_type<From> && (complex_type<T> || std::same_as<T, bool>));

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
