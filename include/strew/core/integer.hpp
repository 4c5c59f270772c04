#pragma once

#include "strew/platform/config.hpp"

#include <concepts>
#include <type_traits>

namespace strew::inline STREW_RELEASE::detail {

template <class T>
concept integer_type = std::integral<T> && !std::same_as<std::remove_cv_t<T>, bool>;

namespace no_adl {

/// An argument of any integer type. Unlike a plain `int64_t`, it takes a `size_t` in braces without
/// a narrowing warning, and saturates where the number would change.
struct integer {
  integer() = default;

  template <integer_type I>
  STREW_INLINE STREW_ANYWHERE constexpr integer(I from)
      : value(static_cast<isize>(from)), excess(0) {
    if constexpr (sizeof(I) > 8 || (sizeof(I) == 8 && std::is_unsigned_v<I>)) {
      if (static_cast<I>(value) != from || (value < 0 && from > 0)) {
        value = from > 0 ? isize_max : isize_min;
        const auto low_bits = static_cast<std::uint64_t>(from);
        excess = low_bits == from ? low_bits - isize_max : beyond_64_bits;
      }
    }
  }
  STREW_INLINE STREW_ANYWHERE constexpr operator isize() const { return value; }

  static constexpr std::uint64_t beyond_64_bits = UINT64_MAX;

  isize value;
  std::uint64_t excess; // what saturating took away, so that a message can give the number
};

} // namespace no_adl
} // namespace strew::inline STREW_RELEASE::detail
