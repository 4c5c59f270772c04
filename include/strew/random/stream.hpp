#pragma once

// How the random stream is laid out. docs/stream.md gives the same definition in words.

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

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
  exponential32 = 8,
  exponential64 = 9,
  truncated32 = 10,
  truncated32_tail = 11,
  truncated64 = 12,
  randint32 = 13,
  randint64 = 14,
  multinomial = 15,
  randperm = 16,
  bits = 17,
  derive = 18,
  poisson = 19,
  poisson_test = 20,
  binomial = 21,
  binomial_test = 22,
  gamma32 = 23,
  gamma32_tail = 24,
  gamma64 = 25,
  gamma32_test = 26,
  gamma64_test = 27,
  new_generator = 28,
  forked_child = 29,
  token = 30,
  beta32 = 31,
  beta32_tail = 32,
  beta64 = 33,
  beta32_test = 34,
  beta64_test = 35,
  beta_second32 = 36,
  beta_second32_tail = 37,
  beta_second64 = 38,
  beta_second32_test = 39,
  beta_second64_test = 40,
  dirichlet32 = 41,
  dirichlet64 = 42,
};

struct stream_point {
  std::uint64_t seed;
  std::uint32_t stream;
  std::uint64_t position;
};

} // namespace strew::inline STREW_RELEASE::detail

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// An element that is rejected tries again, from the counter of its own position in this domain.
STREW_ANYWHERE constexpr domain retry_domain(domain first, std::uint32_t retry) {
  return static_cast<domain>(static_cast<std::uint32_t>(first) + 256 * retry);
}

/// Retry number 1 to this one are made. No law is likely to need the last in 10^20 samples.
inline constexpr std::uint32_t most_retries = 255;

/// A group is word 0 of 16 counters in a row, then word 1 of each, and so on, which vectors of 4, 8
/// or 16 lanes can all store without a transpose.
inline constexpr isize group_counters = 16;
inline constexpr isize group_words = 4 * group_counters;

/// How many elements a group serves: four rows of 16 floats, or two of 16 doubles.
template <class Real>
inline constexpr isize per_group = group_words * 4 / size_of<Real>;

/// The counter that serves a position, where each word serves `PerWord` neighbouring ones.
template <isize PerGroup, isize PerWord = 1>
STREW_ANYWHERE constexpr std::uint64_t counter_of(std::uint64_t position) {
  return position / PerGroup * group_counters + position / PerWord % group_counters;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
