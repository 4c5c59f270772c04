#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "strew/core/config.hpp"

namespace strew {

/// The 16-bit floating-point encodings that strew can sample and sum.
enum class float16_format { none, binary16, bfloat16 };

/// Specialise this to declare that your own two-byte type is a 16-bit float.
///
///     template <>
///     struct strew::element_traits<my_half> {
///       static constexpr auto format = strew::float16_format::binary16;
///     };
template <class T>
struct element_traits {
  static constexpr float16_format format = float16_format::none;
};

// These conversions use integer arithmetic alone, so that no floating-point mode can change them.
namespace detail::inline STREW_BUILD {

/// `value >> shift`, rounded to nearest with ties to even. It also takes vectors.
#define STREW_ROUNDED_SHIFT(value, shift)                                                          \
  (((value) + ((1U << ((shift) - 1)) - 1) + (((value) >> (shift)) & 1U)) >> (shift))

template <float16_format Format>
constexpr std::uint16_t encode(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t size = bits & 0x7FFFFFFFU;
  std::uint32_t code = 0;
  if constexpr (Format == float16_format::bfloat16) {
    code = size > 0x7F800000U ? 0x7FC0U : STREW_ROUNDED_SHIFT(size, 16);
  } else if (size >= 0x47800000U) { // 2^16
    code = size > 0x7F800000U ? 0x7E00U : 0x7C00U;
  } else if (size >= 0x38800000U) { // 2^-14, the smallest normal
    code = STREW_ROUNDED_SHIFT(size - 0x38000000U, 13);
  } else if (size >= 0x33000000U) { // 2^-25, half of the smallest subnormal
    code = STREW_ROUNDED_SHIFT((size & 0x7FFFFFU) | 0x800000U, 126 - (size >> 23));
  }
  return static_cast<std::uint16_t>(code | (bits >> 16 & 0x8000U));
}

template <float16_format Format>
constexpr float decode(std::uint16_t code) {
  const std::uint32_t wide = code;
  if constexpr (Format == float16_format::bfloat16) {
    return std::bit_cast<float>(wide << 16);
  } else {
    const std::uint32_t size = wide & 0x7FFFU;
    std::uint32_t bits = (size << 13) + (size >= 0x7C00U ? 0x70000000U : 0x38000000U);
    if (size < 0x400U) { // exact, and never a subnormal float
      bits = std::bit_cast<std::uint32_t>(static_cast<float>(size) * 0x1p-24F);
    }
    return std::bit_cast<float>(bits | (wide & 0x8000U) << 16);
  }
}

/// The float that rounds to 16 bits as `value` itself would: truncated, and odd if inexact.
template <class From>
constexpr float round_to_odd(From value) {
  const auto nearest = static_cast<float>(value);
  if constexpr (std::same_as<From, float>) {
    return nearest;
  } else {
    using wide = std::conditional_t<std::same_as<From, double>, double, long double>;
    const auto exact = static_cast<wide>(value);
    const auto rounded = static_cast<wide>(nearest);
    if (rounded == exact) {
      return nearest;
    }
    const bool rounded_away = exact > 0 ? rounded > exact : rounded < exact;
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(nearest) - (rounded_away ? 1 : 0)) |
                                1U);
  }
}

} // namespace detail::inline STREW_BUILD

/// The upper half of a float. It converts from any number, rounding to nearest, and to float.
///
///     strew::bfloat16 weight = 0.1;
///     float twice = 2 * weight;
class bfloat16 {
public:
  // Trivial, so that allocating a tensor touches none of its pages.
  bfloat16() = default;

  template <class From>
    requires std::is_arithmetic_v<From>
  STREW_INLINE constexpr bfloat16(From value)
      : code_(detail::encode<float16_format::bfloat16>(detail::round_to_odd(value))) {}

  STREW_INLINE constexpr operator float() const {
    return detail::decode<float16_format::bfloat16>(code_);
  }

private:
  std::uint16_t code_;
};

template <>
struct element_traits<bfloat16> {
  static constexpr float16_format format = float16_format::bfloat16;
};

// On Arm, GCC 12 defines the macro but has the type only in C.
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
template <>
struct element_traits<_Float16> {
  static constexpr float16_format format = float16_format::binary16;
};
#endif

} // namespace strew
