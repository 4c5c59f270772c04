#pragma once

// The kernels of argtopk.

#include "strew/cpu/kernels/key_lists.hpp"
#include "strew/cpu/kernels/line_batch.hpp"
#include "strew/engine/top_k.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// How much scratch memory a line takes.
struct top_k_room {
  /// The most vectors in a block.
  static constexpr isize block_vectors = 32;

  /// When there are more candidates than this, only about `k` are kept.
  isize most_candidates() const { return std::min(length, std::max<isize>(2 * k, 1024)); }
  isize candidates() const { return most_candidates() + 3 * mask_word; }
  isize sorting() const { return radix_sorter::words_for(std::min(length, 2 * k + 24)); }

  /// The blocks of a line that is short for `k` are shorter.
  isize maxima() const { return length / block_vectors + std::min(8 * k, length) + 4 * mask_word; }

  isize length;
  isize k;
};

/// The same for lines that get a lane each.
struct lane_room {
  /// Lines that do not lie side by side are transposed, into a tile with rows of this many bytes.
  static constexpr isize tile_width = 256;
  static constexpr isize tile_bytes = 32 * tile_width;

  /// For one element of each of the lines that are taken together.
  static isize strip_bytes(isize k) { return std::max(4096 / k, tile_width); }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/top_k.inl"
#include "strew/cpu/simd/for_all_backends.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/top_k_lanes.inl"
#include "strew/cpu/simd/for_all_backends.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Whether a lane for each line costs less than a line's set-up, or than making it contiguous.
inline bool prefers_lanes(isize k, const line_batch& all) {
  const line_side& x = all.x;
  const isize lanes = std::min(all.count, 32 / x.item_size);
  const bool places_fit_lanes = x.item_size == 8 || x.length <= isize{1} << 8 * x.item_size;
  return k <= 16 && places_fit_lanes &&
         (x.length <= lanes * (96 + 16 * k) / (k + 2) ||
          (x.line_step == x.item_size && all.count * x.item_size >= 32 &&
           (k <= 4 || x.length > 64 * k)));
}

inline line_needs needs_of_top_k(const top_k_task& task, const line_batch& all) {
  const isize bytes = all.x.length * all.x.item_size;
  if (prefers_lanes(task.k, all)) {
    return {.write_cost = bytes * (2 + task.k),
            .scratch = lane_room::tile_bytes + 2 * task.k * lane_room::strip_bytes(task.k)};
  }
  const top_k_room room{all.x.length, task.k};
  return {.write_cost = bytes + 1024 + std::min<isize>(task.k, 1 << 20) * 256,
          .scratch = (room.candidates() + room.sorting()) * 8 +
                     (room.candidates() + room.maxima()) * all.x.item_size,
          .is_contiguous = true};
}

template <std::size_t Size, ranked_as Kind>
line_kernels<top_k_task> choose_kernel(ranks<Size, Kind> /*key*/) {
  return {needs_of_top_k, STREW_WIDE_KERNEL(rank_lines<Size, Kind>)};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
