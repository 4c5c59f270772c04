#pragma once

#include "strew/platform/config.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#ifndef __SIZEOF_INT128__
#error "strew needs the 64-bit MinGW-w64 compiler on Windows"
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The number `digits` * 2^`exponent`, with room for the exact product of two doubles.
struct wide_real {
  __extension__ using word = unsigned __int128;

  /// `value` is finite and not 0. Its top digit becomes bit 52.
  static wide_real of(double value) {
    int exponent = 0;
    const double fraction = std::frexp(std::fabs(value), &exponent);
    return {static_cast<std::uint64_t>(fraction * 0x1p53), exponent - 53, value < 0};
  }

  int width() const {
    const auto high = static_cast<std::uint64_t>(digits >> 64);
    return high != 0 ? 128 - std::countl_zero(high)
                     : 64 - std::countl_zero(static_cast<std::uint64_t>(digits));
  }

  /// Changes the exponent. Digits that drop out leave a 1 in the last place, so that a later
  /// rounding still knows of them.
  void rescale(int target) {
    const int shift = std::min(target - std::exchange(exponent, target), 127);
    digits =
        shift <= 0 ? digits << -shift : digits >> shift | (digits << (128 - shift) != 0 ? 1U : 0U);
  }

  word digits;
  int exponent;
  bool negative;
};

/// a * b + c for float or double, rounded once to nearest, in integer arithmetic.
template <class Real>
Real software_fma(Real a, Real b, Real c) {
  if (!std::isfinite(a) || !std::isfinite(b) || a == 0 || b == 0) {
    return a * b + c;
  }
  if (!std::isfinite(c) || c == 0) {
    return c == 0 ? a * b : c;
  }
  const wide_real left = wide_real::of(a);
  const wide_real right = wide_real::of(b);
  wide_real sum{left.digits * right.digits, left.exponent + right.exponent,
                left.negative != right.negative};
  wide_real other = wide_real::of(c);
  // The larger term fills 125 bits. Terms that are close enough to cancel then lose no digit.
  const int common = std::max(sum.exponent + sum.width(), other.exponent + other.width()) - 125;
  sum.rescale(common);
  other.rescale(common);
  if (sum.digits < other.digits) {
    std::swap(sum, other);
  }
  sum.digits =
      sum.negative == other.negative ? sum.digits + other.digits : sum.digits - other.digits;
  if (sum.digits == 0) {
    return 0;
  }
  using limits = std::numeric_limits<Real>;
  const int last_place = std::max(common + sum.width(), limits::min_exponent) - limits::digits;
  sum.rescale(last_place - 2);
  const auto quarters = static_cast<std::uint64_t>(sum.digits);
  const auto rounded = static_cast<Real>((quarters + 1 + (quarters >> 2 & 1)) >> 2);
  return std::ldexp(sum.negative ? -rounded : rounded, last_place);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
