#pragma once

// The values of a floating type that lie between two doubles, on any device. Types are `canonical`.

#include "strew/core/element.hpp"
#include "strew/platform/arithmetic.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The bits of |value|, which tell an infinity or a NaN under -ffast-math too.
inline STREW_ANYWHERE std::uint64_t size_bits(double value) {
  return ieee::unfused(__builtin_bit_cast(std::uint64_t, value)) << 1 >> 1;
}

inline constexpr std::uint64_t infinity_bits = 0x7FF0000000000000;

/// Rounded to the type, and no more exact than that.
template <class T>
STREW_ANYWHERE double nearest_value(double value) {
  if constexpr (float16_type<T>) {
    return widened(rounded_to<T>(value));
  } else {
    return ieee::convert<T>(value);
  }
}

template <class T>
STREW_ANYWHERE double within_range(double value) {
  constexpr double narrow = std::same_as<T, binary16> ? 65504 : 0x1.FEp127;
  constexpr double wide = sizeof(T) == 4 ? 0x1.FFFFFEp127 : 0x1.FFFFFFFFFFFFFp1023;
  constexpr double largest = sizeof(T) == 2 ? narrow : wide;
  // On bits, as -ffast-math takes it that no double exceeds the largest.
  constexpr auto most = __builtin_bit_cast(std::uint64_t, double{largest});
  const std::uint64_t size = size_bits(value);
  const std::uint64_t sign = ieee::unfused(__builtin_bit_cast(std::uint64_t, value)) ^ size;
  return __builtin_bit_cast(double, sign | (size > most ? most : size));
}

/// The value of `T` that is `steps` values above this one. A zero comes out as +0.
template <class T>
STREW_ANYWHERE double neighbour(double value, int steps) {
  using word = bits_of<T>;
  constexpr auto sign = static_cast<word>(word{1} << (8 * sizeof(T) - 1));
  const T own = rounded_to<T>(value);
  const auto bits = load_element<word>(&own);
  const isize rank =
      ((bits & sign) != 0 ? -static_cast<isize>(bits ^ sign) : static_cast<isize>(bits)) + steps;
  const auto result =
      static_cast<word>(static_cast<word>(rank < 0 ? -rank : rank) | (rank < 0 ? sign : 0U));
  return widened(load_element<T>(&result));
}

/// The least and the greatest finite value of `T` from `low` to `high`, neither of them a NaN.
template <class T>
struct values_between {
  STREW_ANYWHERE values_between(double low, double high, bool includes_high)
      : least(nearest_value<T>(within_range<T>(low))),
        greatest(nearest_value<T>(within_range<T>(high))) {
    least = neighbour<T>(least, least < low ? 1 : 0);
    greatest =
        neighbour<T>(greatest, greatest > high || (greatest == high && !includes_high) ? -1 : 0);
  }

  STREW_ANYWHERE bool exist() const {
    return size_bits(least) < infinity_bits && size_bits(greatest) < infinity_bits &&
           least <= greatest;
  }

  double least;
  double greatest;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
