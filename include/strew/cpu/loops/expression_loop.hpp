#pragma once

// Feeds an expression with its leaves. A leaf is read where it lies if it is contiguous there, and
// else gathered. One that is constant along a line, as a threshold for each row is, fills a single
// run.

#include "strew/cpu/loops/sequence.hpp"
#include "strew/engine/descriptions.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Where a leaf is at one value of its expression.
struct leaf_cursor {
  leaf_cursor() = default;

  leaf_cursor(const host_tensor& leaf, isize position) {
    const layout& axes = leaf.axes;
    int a = axes.rank - 1;
    const isize length = axes.shape[a];
    step = axes.strides[a] * leaf.item_size;
    left_in_row = length - (position < length ? position : position % length);
    is_long = length * leaf.item_size >= 1024;
    isize offset = 0;
    for (; position >= axes.shape[a]; position /= axes.shape[a--]) {
      offset += position % axes.shape[a] * axes.strides[a];
    }
    data = leaf.data + (offset + position * axes.strides[a]) * leaf.item_size;
  }

  const std::byte* data;
  isize step;
  isize left_in_row;
  bool is_long;
};

inline void compute_leaves(std::span<const host_tensor> leaves, leaf_function function,
                           isize item_size, isize first, isize total, std::byte* out) {
  constexpr isize run = leaf_runs::length;
  alignas(64) std::byte buffers[leaf_runs::max_leaves * leaf_runs::max_item_size * run];
  for (isize done = 0, count = 0; done < total; done += count) {
    leaf_cursor cursors[leaf_runs::max_leaves];
    isize leaf_bytes = 0;
    count = total - done;
    // A long run of stores is worth starting on a cache line.
    const auto head =
        static_cast<isize>(-reinterpret_cast<std::uintptr_t>(out + done * item_size) % 64);
    if (count >= 4096 && head >= item_size && head % item_size == 0) {
      count = head / item_size;
    }
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      cursors[k] = leaf_cursor(leaves[k], first + done);
      leaf_bytes += leaves[k].item_size;
      if (cursors[k].is_long && (cursors[k].step == 0 || cursors[k].step == leaves[k].item_size)) {
        count = std::min(count, cursors[k].left_in_row);
      }
    }
    const auto is_ready = [&](std::size_t k) {
      return count <= cursors[k].left_in_row &&
             (cursors[k].step == 0 || cursors[k].step == leaves[k].item_size);
    };
    // Buffers limit a chunk only if some leaf must be gathered.
    isize room = run;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      if (!is_ready(k)) {
        room = size_of<decltype(buffers)> / leaf_bytes / run * run;
        count = std::min(count, room);
      }
    }
    leaf_runs runs;
    runs.data[0] = nullptr; // or GCC takes it that there may be no leaf to set it
    std::byte* buffer = buffers;
    for (std::size_t k = 0; k < leaves.size(); buffer += room * leaves[k++].item_size) {
      const isize size = leaves[k].item_size;
      runs.data[k] = buffer;
      runs.steps[k] = run * size;
      if (!is_ready(k)) {
        sequence(leaves[k]).exchange(first + done, count, buffer, true);
      } else if (cursors[k].step == 0) {
        leaves[k].copy({buffer, cursors[k].data, {1, 0, 0}, {std::min(count, run), size, 0}});
        runs.steps[k] = 0;
      } else {
        runs.data[k] = cursors[k].data;
      }
    }
    function(out + done * item_size, runs, count);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
