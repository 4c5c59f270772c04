#pragma once

#include "strew/core/float16.hpp"
#include "strew/core/integer.hpp"

#include <limits>

namespace strew::inline STREW_RELEASE {

/// The upper half of a float. It converts from any built-in number, rounding to nearest, and to
/// float.
///
///     strew::bfloat16 weight = 0.1;
///     float twice = 2 * weight;
class bfloat16 {
public:
  // Trivial, so that allocating a tensor touches none of its pages.
  bfloat16() = default;

  template <class From>
    requires std::integral<From> || detail::plain_enum<From> || detail::builtin_float<From>
  STREW_INLINE STREW_ANYWHERE constexpr bfloat16(From value)
      : code_(detail::encode<float16_format::bfloat16>(
            detail::round_to_odd(detail::as_number(value)))) {}

  STREW_INLINE STREW_ANYWHERE constexpr operator float() const {
    return detail::decode<float16_format::bfloat16>(code_);
  }

private:
  friend class std::numeric_limits<bfloat16>;
  struct from_code {};
  STREW_INLINE constexpr bfloat16(from_code /*tag*/, std::uint16_t code) : code_(code) {}

  std::uint16_t code_;
};

template <>
struct element_traits<bfloat16> {
  static constexpr float16_format format = float16_format::bfloat16;
};

} // namespace strew::inline STREW_RELEASE

/// It has float's exponents, and so float's answers where the digits do not matter.
template <>
class std::numeric_limits<strew::bfloat16> : public std::numeric_limits<float> {
  using type = strew::bfloat16;

public:
  static constexpr bool is_iec559 = false; // not one of that standard's formats
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  STREW_INLINE static constexpr type min() noexcept { return {{}, 0x0080}; }
  STREW_INLINE static constexpr type max() noexcept { return {{}, 0x7F7F}; }
  STREW_INLINE static constexpr type lowest() noexcept { return {{}, 0xFF7F}; }
  STREW_INLINE static constexpr type epsilon() noexcept { return {{}, 0x3C00}; }
  STREW_INLINE static constexpr type round_error() noexcept { return {{}, 0x3F00}; }
  STREW_INLINE static constexpr type infinity() noexcept { return {{}, 0x7F80}; }
  STREW_INLINE static constexpr type quiet_NaN() noexcept { return {{}, 0x7FC0}; }
  STREW_INLINE static constexpr type signaling_NaN() noexcept { return {{}, 0x7FA0}; }
  STREW_INLINE static constexpr type denorm_min() noexcept { return {{}, 0x0001}; }
};
