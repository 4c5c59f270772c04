#pragma once

// A window of a ring is two plain writes: up to the end of the axis, and then from its start.

#include "strew/cpu/loops/copy.hpp"
#include "strew/cpu/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Whether the job writes to a ring, and enough for each row of the batch to be worth two copies.
inline bool has_long_turns(const indexed_job<cpu_kernels>& work, const operand& out) {
  const listing& listed = work.listed;
  return listed.mode.reach == index_reach::circular && !listed.is_idle() &&
         listed.shape.shape[listed.axis] > 2 && listed.shape.size() / listed.shape.shape[0] >= 32 &&
         (out.axes.shape[0] == 1 ||
          magnitude(out.axes.strides[0]) >= magnitude(out.axes.strides[listed.axis]));
}

STREW_NOINLINE inline void write_ring(const indexed_job<cpu_kernels>& work,
                                      const index_list& starts, const operand& out) {
  const int axis = work.listed.axis;
  const layout& shape = work.listed.shape;
  const host_input& value = work.source;
  const operand& index = work.indices[0].tensor;
  const isize length = out.axes.shape[axis];
  const isize window = shape.shape[axis];
  const copy_way way(value);
  const auto step_of = [&](const operand& tensor, int a) {
    return broadcast_stride(tensor.axes, a, shape.rank) * tensor.item_size;
  };
  split(shape.shape[0], shape.size() / shape.shape[0] * out.item_size)
      .run([&](isize /*task*/, isize row, isize end) {
        layout part = out.axes;
        part.shape[0] = 1;
        const auto write = [&](isize place, isize token, isize count) {
          part.shape[axis] = count;
          plan<2> nest(order::memory, {{part, out.item_size}, {value.axes, value.item_size}});
          copy_box(nest, out.data + row * step_of(out, 0) + place * step_of(out, axis),
                   value.data + row * step_of(value, 0) + token * step_of(value, axis), way);
        };
        for (isize start = 0; row < end; ++row) {
          starts.read(index.data + row * broadcast_stride(index.axes, 0, 1) * index.item_size, 0, 1,
                      &start);
          if (start >= 0) {
            const isize room = length - start % length;
            write(length - room, 0, std::min(room, window));
            if (room < window) {
              write(0, room, window - room);
            }
          }
        }
      });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
