#pragma once

#include "strew/platform/builtin_floats.hpp"

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace strew::inline STREW_RELEASE {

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
  static constexpr float16_format format = [] {
    if (detail::is_builtin_binary16<T>) {
      return float16_format::binary16;
    }
    return detail::is_builtin_bfloat16<T> ? float16_format::bfloat16 : float16_format::none;
  }();
};

// These conversions use integer arithmetic alone, so that no floating-point mode can change them.
namespace detail::inline STREW_BUILD {

/// `value >> shift`, rounded to nearest with ties to even. It also takes vectors.
#define STREW_ROUNDED_SHIFT(value, shift)                                                          \
  (((value) + ((1U << ((shift) - 1)) - 1) + (((value) >> (shift)) & 1U)) >> (shift))

/// The bfloat16 nearest to the float with these bits, which is not a NaN. It also takes vectors.
#define STREW_BFLOAT16_CODE(bits) STREW_ROUNDED_SHIFT(bits, 16)

template <float16_format Format>
STREW_ANYWHERE constexpr std::uint16_t encode(float value) {
  const auto bits = __builtin_bit_cast(std::uint32_t, value);
  const std::uint32_t size = bits & 0x7FFFFFFFU;
  std::uint32_t code = 0;
  if constexpr (Format == float16_format::bfloat16) {
    code = STREW_BFLOAT16_CODE(static_cast<std::int32_t>(size) > 0x7F800000 ? 0x7FC00000U : size);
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
STREW_ANYWHERE constexpr float decode(std::uint16_t code) {
  const std::uint32_t wide = code;
  if constexpr (Format == float16_format::bfloat16) {
    return __builtin_bit_cast(float, wide << 16);
  } else {
    const std::uint32_t size = wide & 0x7FFFU;
    const std::uint32_t normal = (size << 13) + (size >= 0x7C00U ? 0x70000000U : 0x38000000U);
    // Exact, and never a subnormal float. There is no branch, so that a loop of these vectorises.
    const auto subnormal = __builtin_bit_cast(
        std::uint32_t, static_cast<float>(static_cast<std::int32_t>(size)) * 0x1p-24F);
    const std::uint32_t is_small = 0 - ((size - 0x400U) >> 31);
    return __builtin_bit_cast(float, (subnormal & is_small) | (normal & ~is_small) |
                                         (wide & 0x8000U) << 16);
  }
}

/// The float that rounds to 16 bits as `value` itself would: truncated, and odd if inexact.
template <class From>
STREW_ANYWHERE constexpr float round_to_odd(From value) {
  if constexpr (sizeof(From) <= 2 || (builtin_float<From> && sizeof(From) == 4)) {
    return static_cast<float>(value);
  } else if constexpr (std::integral<From>) {
    using word = std::make_unsigned_t<From>;
    const bool negative = value != 0 && !(value > 0); // "< 0" draws a warning for unsigned types
    word size = negative ? word{0} - static_cast<word>(value) : static_cast<word>(value);
    float scale = negative ? -1.0F : 1.0F;
    for (; size >> 24 != 0; size = size >> 1 | (size & 1U)) {
      scale *= 2;
    }
    return static_cast<float>(static_cast<std::int32_t>(size)) * scale;
  } else if constexpr (sizeof(From) == 8) {
    // 13 digits are two more than a half has, and few enough to be exact in a subnormal float.
    constexpr std::uint64_t dropped = (std::uint64_t{1} << 40) - 1;
    auto bits = __builtin_bit_cast(std::uint64_t, value); // const would crash nvcc 13.0
    return static_cast<float>(
        __builtin_bit_cast(double, (bits | ((bits & dropped) + dropped)) & ~dropped));
  } else {
    const auto bits = __builtin_bit_cast(std::uint32_t, static_cast<float>(value));
    const auto rounded = static_cast<From>(__builtin_bit_cast(float, bits));
    // A NaN or an infinity is not compared, which could raise a trap.
    if ((bits & 0x7F800000U) == 0x7F800000U || rounded == value) {
      return __builtin_bit_cast(float, bits);
    }
    const bool rounded_away = value > 0 ? rounded > value : rounded < value;
    return __builtin_bit_cast(float, (bits - (rounded_away ? 1 : 0)) | 1U);
  }
}

} // namespace detail::inline STREW_BUILD
} // namespace strew::inline STREW_RELEASE
