#pragma once

// The kernels that draw contiguous samples. The formulas are those of random/.

#include "strew/cpu/kernels/batch_part.hpp"
#include "strew/cpu/kernels/moves.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The most elements whose rejections are tried again together. Counts reject often, and have a
/// further buffer on the stack.
template <distribution Law>
inline constexpr isize most_retried = draws_counts<Law> ? 512 : 2048;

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

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

// The scalar backend has the formulas from laws.hpp.
namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::scalar {
#include "strew/cpu/kernels/sampler_parts.inl"
} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::scalar

// NOLINTBEGIN(readability-duplicate-include)
#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/random/formulas.inl"

#include "strew/cpu/kernels/sampler_parts.inl"
STREW_SIMD_END
#endif

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
#include "strew/random/formulas.inl"

#include "strew/cpu/kernels/sampler_parts.inl"
STREW_SIMD_END
#endif
// NOLINTEND(readability-duplicate-include)
