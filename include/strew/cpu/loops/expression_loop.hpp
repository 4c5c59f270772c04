#pragma once

// Feeds an expression with its leaves. A leaf is read where it lies if it is contiguous there, and
// else gathered. One that is constant along a line, as a threshold for each row is, fills a single
// run.

#include "strew/cpu/device.hpp"
#include "strew/engine/expressions.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/sequence.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline void compute_leaves(std::span<const host_tensor> leaves, leaf_function function,
                           isize item_size, isize first, isize total, std::byte* out) {
  constexpr isize run = leaf_runs::length;
  alignas(64) std::byte buffers[leaf_runs::max_leaves * leaf_runs::max_item_size * run];
  for (isize done = 0, count = 0; done < total; done += count) {
    count = total - done;
    // A long run of stores is worth starting on a cache line.
    const auto head =
        static_cast<isize>(-reinterpret_cast<std::uintptr_t>(out + done * item_size) % 64);
    if (count >= 4096 && head >= item_size && head % item_size == 0) {
      count = head / item_size;
    }
    const std::byte* data[leaf_runs::max_leaves];
    isize left[leaf_runs::max_leaves]; // to read as it lies

    for (std::size_t k = 0; k < leaves.size(); ++k) {
      const sequence leaf(leaves[k]);
      const isize size = leaves[k].item_size;
      data[k] = leaf.address(first + done);
      left[k] = leaf.step() == 0 || leaf.step() == size ? leaf.left_in_row(first + done) : 0;
      count = left[k] > 0 && leaf.row_length() * size >= 1024 ? std::min(count, left[k]) : count;
    }
    const auto is_ready = [&](std::size_t k) { return count <= left[k]; };
    // Buffers limit a chunk only if some leaf must be gathered.
    isize gathered_bytes = 0;
    isize spare = size_of<decltype(buffers)>;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      gathered_bytes += is_ready(k) ? 0 : leaves[k].item_size;
      spare -= is_ready(k) ? run * leaves[k].item_size : 0;
    }
    const isize room = gathered_bytes > 0 ? spare / gathered_bytes / run * run : count;
    count = std::min(count, room);
    leaf_runs runs;
    runs.data[0] = nullptr; // or GCC takes it that there may be no leaf to set it
    std::byte* buffer = buffers;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      const isize size = leaves[k].item_size;
      runs.data[k] = buffer;
      std::byte* own = std::exchange(buffer, buffer + (is_ready(k) ? run : room) * size);
      runs.steps[k] = run * size;
      if (!is_ready(k)) {
        sequence(leaves[k]).exchange(first + done, count, own, true);
      } else if (leaves[k].axes.strides[leaves[k].axes.rank - 1] == 0) {
        leaves[k].copy({own, data[k], {1, 0, 0}, {std::min(count, run), size, 0}});
        runs.steps[k] = 0;
      } else {
        runs.data[k] = data[k];
      }
    }
    function(out + done * item_size, runs, count);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
