#pragma once

// A copy follows the destination's memory, whatever the order of its axes, and threads share out
// the flat range of steps. So two column-major matrices are one line, and a transpose is one block,
// which the kernel cuts into tiles.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/engine/scratch_area.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

using host_scratch = scratch_area<host_buffer>;

/// Copies `src`, broadcast and converted, to `dst`. They must not meet.
STREW_NOINLINE inline void copy_elements(const host_tensor& dst, const host_tensor& src) {
  STREW_ASSERT(dst.item_size == src.value_size());
  plan<2> nest(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  const split tasks(nest.size, dst.item_size);
  const copy_way way(src);
  if (tasks.count() > 1 && !has_small_patches(nest) &&
      !(short_axes::may_apply(nest, dst.item_size, src.item_size) &&
        put_shuffled_first(nest, way))) {
    pair_fastest_axes(nest);
  }
  tasks.run([&](isize /*task*/, isize begin, isize end) {
    for_each_box(nest, begin, end, isize_max,
                 [&](plan<2>& box) { copy_box(box, dst.data, src.data, way); });
  });
}

/// A tensor in the order of its memory.
STREW_NOINLINE inline host_tensor in_memory_order(const host_tensor& tensor) {
  const plan<2> nest(order::memory, {{tensor.axes, 1}, {tensor.axes, 1}});
  host_tensor result = tensor.with(nest.layout_of(0));
  result.data += tensor.is_packed() ? nest.origins[0] / 8 : nest.origins[0] * tensor.item_size;
  return result;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
