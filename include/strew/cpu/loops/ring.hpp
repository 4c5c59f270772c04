#pragma once

// A window of a ring is two plain writes: up to the end of the axis, and then from its start.

#include "strew/cpu/loops/copy.hpp"
#include "strew/cpu/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Whether the job writes to a ring, and enough for each row of the batch to be worth two copies.
inline bool has_long_turns(const listing& listed) {
  return listed.mode.reach == index_reach::circular && !listed.is_idle() &&
         listed.shape.shape[listed.axis] > 2 && listed.shape.size() / listed.shape.shape[0] >= 12;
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
  const auto loop_of = [&](int a) {
    return plan_axis<2>{shape.shape[a],
                        {broadcast_stride(out.axes, a, shape.rank) * out.item_size,
                         broadcast_stride(value.axes, a, shape.rank) * value.item_size}};
  };
  const plan_axis<2> rows = loop_of(0);
  const plan_axis<2> tokens = loop_of(axis);
  layout one = out.axes;
  one.shape[0] = one.shape[axis] = 1;
  const plan<2> token(order::memory, {{one, out.item_size}, {value.axes, value.item_size}});
  int inner = 0; // loops that are faster than the tokens
  while (inner < token.rank && token.axes[inner].steps[0] <= magnitude(tokens.steps[0])) {
    ++inner;
  }
  split(rows.extent, window * token.size * out.item_size)
      .run([&](isize /*task*/, isize row, isize end) {
        const auto write = [&](isize place, isize first, isize count) {
          plan<2> nest;
          nest.restart_at(token.origins);
          for (int a = 0; a <= token.rank; ++a) {
            nest.push(a == inner ? plan_axis<2>{count, {tokens.steps[0], tokens.steps[1]}}
                                 : token.axes[a < inner ? a : a - 1]);
          }
          nest.merge();
          copy_box(nest, out.data + row * rows.steps[0] + place * tokens.steps[0],
                   value.data + row * rows.steps[1] + first * tokens.steps[1], way);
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
