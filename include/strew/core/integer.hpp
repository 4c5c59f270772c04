#pragma once

#include "strew/platform/config.hpp"

#include <concepts>
#include <initializer_list>
#include <type_traits>

namespace strew::inline STREW_RELEASE::detail {

template <class T>
concept integer_type = std::integral<T> && !std::same_as<std::remove_cv_t<T>, bool>;

/// An enum that is not scoped, and so converts to an integer by itself.
template <class T>
concept plain_enum = std::is_enum_v<T> && std::convertible_to<T, std::underlying_type_t<T>>;

/// What may be passed for an integer.
template <class T>
concept integer_like = integer_type<T> || plain_enum<T>;

/// A plain enum as its integer, and anything else as it is.
template <class T>
STREW_INLINE STREW_ANYWHERE constexpr decltype(auto) as_number(const T& value) {
  if constexpr (plain_enum<T>) {
    return +static_cast<std::underlying_type_t<T>>(value);
  } else {
    return value; // NOLINT(bugprone-return-const-ref-from-parameter)
  }
}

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
  template <plain_enum E>
  STREW_INLINE STREW_ANYWHERE constexpr integer(E from) : integer(detail::as_number(from)) {}

  STREW_INLINE STREW_ANYWHERE constexpr operator isize() const { return value; }

  static constexpr std::uint64_t beyond_64_bits = UINT64_MAX;

  isize value;
  std::uint64_t excess; // what saturating took away, so that a message can give the number
};

/// An argument that names an axis. In braces, it is an index that was given in PyTorch's order.
struct axis_number : integer {
  using integer::integer;

  template <class I>
  axis_number(std::initializer_list<I> /*index*/) : integer(0) {
    static_assert(never<I>, "strew: an axis is a number without braces, and goes after the index, "
                            "as in index_fill_(x, index, axis, value)");
  }
};

} // namespace no_adl
} // namespace strew::inline STREW_RELEASE::detail
