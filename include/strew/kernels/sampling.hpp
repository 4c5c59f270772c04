#pragma once

// The kernels that define the random stream. docs/random.md gives the same definition in words.

#include <cmath>
#include <limits>

#include "strew/kernels/math_constants.hpp"
#include "strew/kernels/moves.hpp"

namespace strew::detail::inline STREW_BUILD {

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

inline constexpr isize group_counters = 16;
inline constexpr isize group_words = 4 * group_counters;

enum class distribution { bernoulli, normal, log_normal, uniform };

struct stream_point {
  std::uint64_t seed;
  std::uint32_t stream;
  std::uint64_t position;
};

/// One value of the working type for each element of a batch. If `step` is 0, all are equal, and
/// `data` holds a full vector of them.
struct parameter_span {
  const std::byte* data;
  isize step;
};

/// Contiguous elements to draw. `location` is p, the mean, or the middle of a uniform interval;
/// `scale` is the standard deviation, or half the interval's length.
struct sample_batch {
  std::byte* out;
  isize count;
  parameter_span location;
  parameter_span scale;
  // For `uniform`: the least and greatest values of the element type in the interval.
  double least;
  double greatest;
};

/// The part of a batch that one buffer of random words serves. Words are generated a few KiB at a
/// time and transformed in separate loops, each of which then fits in the registers.
template <isize PerGroup>
struct word_window {
  static constexpr isize max_groups = 8;
  static constexpr isize capacity = max_groups * PerGroup;

  /// Windows are aligned in the stream, so that none straddles the wrap of the position at 2^64.
  word_window(std::uint64_t position, isize wanted)
      : first_group(position / PerGroup), skip(static_cast<isize>(position % PerGroup)),
        count(std::min(wanted, capacity - static_cast<isize>(position % capacity))),
        groups((skip + count + PerGroup - 1) / PerGroup) {}

  std::uint64_t first_group;
  isize skip;
  isize count;
  isize groups;
};

} // namespace strew::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/kernels/philox.inl"
#include "strew/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/kernels/math.inl"
#include "strew/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/kernels/parameters.inl"
#include "strew/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/kernels/bernoulli.inl"
#include "strew/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/kernels/continuous.inl"
#include "strew/simd/for_each_backend.inl"
