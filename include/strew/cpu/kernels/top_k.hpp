#pragma once

// The kernels of argtopk.

#include "strew/cpu/kernels/line_batch.hpp"
#include "strew/engine/top_k.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct ranked_element {
  std::int64_t key;
  isize index;
};

/// How much scratch memory a line takes.
struct top_k_room {
  /// The most vectors in a block.
  static constexpr isize block_vectors = 32;
  /// A line that is longer than this must be contiguous.
  static constexpr isize most_short = 9;

  /// When there are more candidates than this, only the first `k` are kept.
  isize most_candidates() const { return std::min(length, std::max<isize>(2 * k, 56)); }
  isize candidates() const { return most_candidates() + mask_word; }

  /// The blocks of a line that is short for `k` are shorter, and then fewer than twice the groups.
  isize maxima() const { return length / block_vectors + 3 * candidates(); }

  isize length;
  isize k;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/core/ranking.inl"
STREW_SIMD_END
#endif

#define STREW_KERNEL_FILE "strew/cpu/kernels/top_k.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline line_needs needs_of_top_k(const top_k_task& task, const line_batch& all) {
  const top_k_room room{all.x.length, task.k};
  return {.write_cost =
              all.x.length * all.x.item_size + 1024 + std::min<isize>(task.k, 1 << 20) * 256,
          .scratch = room.candidates() * size_of<ranked_element> + room.maxima() * all.x.item_size,
          .is_contiguous = all.x.length > top_k_room::most_short};
}

template <std::size_t Size, ranked_as Kind>
line_kernels<top_k_task> choose_kernel(ranks<Size, Kind> /*key*/) {
  return {needs_of_top_k, STREW_KERNEL(rank_lines<Size, Kind>)};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
