#pragma once

#include "strew/core/index_result.hpp"
#include "strew/core/ranking.hpp"
#include "strew/cpu/kernel_types.hpp"
#include "strew/cpu/simd/backend.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace strew::inline STREW_RELEASE::detail {

struct ranked_element {
  std::int64_t key;
  isize index;
};

/// A line, the places for its first `k` indices, and the kernel's scratch memory.
struct selection_line {
  /// The most vectors in a block.
  static constexpr isize block_vectors = 32;
  /// A line that is longer than this must be contiguous.
  static constexpr isize most_short = 9;

  /// When there are more candidates than this, only the first `k` are kept.
  STREW_INLINE isize most_candidates() const {
    return std::min(length, std::max<isize>(2 * k, 56));
  }
  STREW_INLINE isize candidates_size() const { return most_candidates() + mask_word; }
  /// In elements. The blocks of a line that is short for `k` are shorter, and then fewer than twice
  /// the groups.
  STREW_INLINE isize maxima_size() const { return length / block_vectors + 3 * candidates_size(); }

  const std::byte* first;
  isize step;
  isize length;
  isize k;
  ranking rule;
  std::byte* out;
  isize out_step;
  isize out_size;
  ranked_element* candidates;
  std::byte* maxima;
};

} // namespace strew::inline STREW_RELEASE::detail

#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/core/ranking.inl"
STREW_SIMD_END
#endif

#define STREW_KERNEL_FILE "strew/cpu/kernels/selection.inl"
#include "strew/cpu/simd/for_each_backend.inl"
