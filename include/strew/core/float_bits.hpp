#pragma once

// Floats held and compared as integers. That vectorises, raises no trap, and survives -ffast-math,
// under which a compiler may drop any float that it can tell is infinite or a NaN.

#include "strew/core/element.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The bits of a float of more than 64.
template <class T>
struct long_float {
  using field = exponent_field<T>;

  /// All but the sign, in the order of the values' sizes.
  struct magnitude {
    bool operator<(const magnitude& other) const {
      return high != other.high ? high < other.high : low < other.low;
    }

    std::uint64_t high;
    std::uint64_t low;
  };

  static constexpr magnitude infinite{std::uint64_t{0x7FFF} << 8 * (field::offset - 8),
                                      field::is_x87 ? std::uint64_t{1} << 63 : 0};

  bool is_negative() const { return bytes[field::offset + 1] >= 0x80; }

  magnitude size() const {
    std::uint64_t high = 0;
    std::memcpy(&high, bytes + 8, field::offset - 6);
    return {high & (infinite.high | (infinite.high - 1)), load_element<std::uint64_t>(bytes)};
  }

  std::uint8_t bytes[sizeof(T)];
};

/// The bits of a floating type: a signed integer, if one is large enough.
template <class T>
using float_bits =
    std::conditional_t<(sizeof(T) <= 8), std::make_signed_t<bits_of<T>>, long_float<T>>;

template <floating_type T>
STREW_ANYWHERE float_bits<T> bits_of_infinity(bool is_negative) {
  if constexpr (sizeof(T) <= 8) {
    constexpr bool is_half = element_traits<T>::format == float16_format::binary16;
    constexpr std::uint64_t short_exponent = is_half ? 0x7C00 : 0x7F80;
    constexpr std::uint64_t exponent = sizeof(T) == 8 ? 0x7FF0 : short_exponent;
    return static_cast<float_bits<T>>((exponent | (is_negative ? 0x8000U : 0U))
                                      << (8 * sizeof(T) - 16));
  } else {
    long_float<T> bits{};
    store_element(bits.bytes, long_float<T>::infinite.low);
    store_element(bits.bytes + exponent_field<T>::offset,
                  static_cast<std::uint16_t>(is_negative ? 0xFFFF : 0x7FFF));
    return bits;
  }
}

template <bool Greater, std::integral T>
STREW_INLINE STREW_ANYWHERE T extreme(T left, T right) {
  const bool gives_way = Greater ? left < right : right < left;
  return gives_way ? right : left;
}

/// The greater or the lesser of two `T`: the first NaN if there is one, and with -0 below +0.
template <bool Greater, floating_type T>
STREW_INLINE STREW_ANYWHERE float_bits<T> extreme_float(float_bits<T> a, float_bits<T> b) {
  if constexpr (sizeof(T) > 8) {
    constexpr auto infinite = long_float<T>::infinite;
    if (infinite < a.size() || infinite < b.size()) {
      return infinite < a.size() ? a : b;
    }
    const bool is_a_less = a.is_negative() != b.is_negative()
                               ? a.is_negative()
                               : a.is_negative() != (a.size() < b.size());
    return is_a_less == Greater ? b : a;
  } else {
    using word = float_bits<T>;
    constexpr word size = static_cast<word>(UINT64_MAX >> (65 - 8 * sizeof(T)));
    const word infinity = bits_of_infinity<T>(false);
    // Two negative floats are in the opposite order to their bits.
    const auto flip = static_cast<word>((a & b) >> (8 * sizeof(T) - 1));
    const word winner = extreme<Greater>(static_cast<word>(a ^ flip), static_cast<word>(b ^ flip));
    const auto size_a = static_cast<word>(a & size);
    const word first_nan = size_a > infinity ? a : b;
    const bool has_nan = extreme<true>(size_a, static_cast<word>(b & size)) > infinity;
    return __builtin_expect(has_nan, false) ? first_nan : static_cast<word>(winner ^ flip);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
