#pragma once

// An index op pairs whole slices of two tensors. The plan covers one such pair, and kernels loop
// over the list themselves: for 3 rows of a (100, 64) table, it is one loop of 64, and `listed` one
// of 3.

#include "strew/cpu/loops/split.hpp"
#include "strew/cpu/loops/walk.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct slice_pairs {
  /// Apart from the indexed axis, `dst` has the shape of the job's slices.
  STREW_NOINLINE slice_pairs(const indexed_job& work, const operand& dst)
      : item_size(dst.item_size),
        listed{work.slices.shape[work.axis],
               broadcast_stride(dst.axes, work.axis, work.slices.rank) * item_size,
               broadcast_stride(work.other.axes, work.axis, work.slices.rank) * item_size},
        slice(order::memory, {{dst.axes, item_size}, {work.other.axes, item_size}}, work.axis) {
    pair_fastest_axes(slice);
    // If the indexed axis is the fastest, it is the inner loop, unless that would be too short. The
    // blocks then have one column.
    if (listed.extent > 4 && magnitude(listed.dst_step) < magnitude(slice.axes[0].steps[0])) {
      for (int a = slice.rank++; a > 0; --a) {
        slice.axes[a] = slice.axes[a - 1];
      }
      slice.axes[0].extent = 1;
    }
  }

  /// Each thread gets a part of every slice, so that duplicates keep their order.
  split split_slices() const {
    // Threads that cut up short slices would fight over their cache lines.
    const bool is_short = slice.size * item_size < 2048 && slice.axes[0].extent > 1;
    return {listed.extent == 0 ? 0 : slice.size, is_short ? 0 : listed.extent * item_size};
  }

  isize item_size;
  loop_axis listed;
  plan<2> slice;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
