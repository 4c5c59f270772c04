#pragma once

// The order in which `argtopk` takes elements, on any device.

#include "strew/core/float_bits.hpp"
#include "strew/core/one_lane.hpp"

namespace strew::inline STREW_RELEASE::detail {

enum class ranked_as { integer, real, truth };

template <class T>
inline constexpr ranked_as ranked_kind = floating_type<T> ? ranked_as::real : ranked_as::integer;
template <>
inline constexpr ranked_as ranked_kind<bool> = ranked_as::truth;

/// The numbers are bits at the top of a word, and so serve keys of any width.
struct ranking {
  ranked_as kind;
  /// 0 for integers.
  std::int64_t infinity;
  /// Turns unsigned numbers into signed ones, and reverses the order.
  std::int64_t flip;
};

inline namespace STREW_BUILD {

template <class Key>
inline constexpr Key greatest_key = static_cast<Key>(INT64_MAX >> (64 - 8 * sizeof(Key)));

template <class T>
ranking ranking_of(bool least_first) {
  ranking order{ranked_kind<T>, 0, least_first ? -1 : 0};
  if constexpr (floating_type<T>) {
    order.infinity = std::int64_t{bits_of_infinity<T>(false)} << (64 - 8 * sizeof(T));
  } else if constexpr (!std::is_signed_v<T>) {
    order.flip ^= INT64_MIN;
  }
  return order;
}

namespace one_lane {
#include "strew/core/ranking.inl"
} // namespace one_lane

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
