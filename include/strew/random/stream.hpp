#pragma once

// How the random stream is laid out. docs/random.md gives the same definition in words.

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The last word of the Philox counter, which keeps the uses of a stream apart. All other values
/// are reserved for later distributions.
enum class domain : std::uint32_t {
  bernoulli = 1,
  bernoulli_tie = 2,
  normal32 = 3,
  normal32_tail = 4,
  normal64 = 5,
  uniform32 = 6,
  uniform64 = 7,
};

/// A group is word 0 of 16 counters in a row, then word 1 of each, and so on, which vectors of 4, 8
/// or 16 lanes can all store without a transpose.
inline constexpr isize group_counters = 16;
inline constexpr isize group_words = 4 * group_counters;

/// How many elements a group serves: four rows of 16 floats, or two of 16 doubles.
template <class Real>
inline constexpr isize per_group = group_words * 4 / size_of<Real>;

struct stream_point {
  std::uint64_t seed;
  std::uint32_t stream;
  std::uint64_t position;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
