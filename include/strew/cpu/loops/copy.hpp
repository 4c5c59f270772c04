#pragma once

// A copy follows the destination's memory, whatever the order of its axes, and threads share out
// the flat range of steps. So two column-major matrices are one line, and a transpose is one block,
// which the kernel cuts into tiles.

#include "strew/cpu/loops/split.hpp"
#include "strew/cpu/loops/walk.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Copies `src`, broadcast, to `dst`. They must not meet.
STREW_NOINLINE inline void copy_elements(const operand& dst, const operand& src) {
  STREW_ASSERT(dst.item_size == src.item_size);
  plan<2> loops(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  const split tasks(loops.size, dst.item_size);
  const auto kernel = dst.copy.as<block_kernel>();
  if (tasks.count() == 1 && is_one_patch(loops)) { // the short way, for tiny calls
    kernel(block_at(dst.data, src.data, first_patch(loops)));
    return;
  }
  pair_fastest_axes(loops);
  tasks.run([&](isize /*task*/, isize begin, isize end) {
    walk(loops, begin, end,
         [&](const patch<2>& part) { kernel(block_at(dst.data, src.data, part)); });
  });
}

class copy_loop : public loop {
public:
  explicit copy_loop(const copy_job& work) : value_(work.value) {}

  void write(const operand& out) const { copy_elements(out, value_); }

private:
  const operand& value_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
