#pragma once

// A copy follows the destination's memory, whatever the order of its axes, and threads share out
// the flat range of steps. So two column-major matrices are one line, and a transpose is one block,
// which the kernel cuts into tiles.

#include "strew/cpu/loops/fit.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/engine/jobs.hpp"
#include "strew/plan/overlap.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Copies `src`, broadcast and converted, to `dst`. They must not meet.
STREW_NOINLINE inline void copy_elements(const operand& dst, const operand& src) {
  STREW_ASSERT(dst.item_size == src.value_size());
  plan<2> loops(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  const split pieces(loops.size, dst.item_size);
  const auto kernel = src.reading_kernel().as<block_kernel>();
  if (pieces.count() == 1 && loops.rank == 2 && loops.size > 0) { // the short way, for tiny calls
    kernel({dst.data + loops.origins[0], src.data + loops.origins[1], loop_of(loops.axes[1]),
            loop_of(loops.axes[0])});
    return;
  }
  if (!has_small_patches(loops)) {
    pair_fastest_axes(loops);
  }
  pieces.run([&](isize /*piece*/, isize begin, isize end) {
    for_each_box(loops, begin, end, isize_max,
                 [&](plan<2>& box) { copy_box(box, dst.data, src.data, kernel); });
  });
}

/// A tensor in the order of its memory.
STREW_NOINLINE inline operand in_memory_order(const operand& tensor) {
  const plan<2> loops(order::memory, {{tensor.axes, 1}, {tensor.axes, 1}});
  operand result = tensor.with(loops.layout_of(0));
  result.data += loops.origins[0] * tensor.item_size;
  return result;
}

/// Copies to `dst` from the same layout `distance` bytes away, as `memmove` does: from the end that
/// overwrites nothing unread.
STREW_COLD inline void shift_elements(const operand& dst, isize distance) {
  const operand ordered = in_memory_order(dst);
  const sequence to(ordered);
  sequence from = to;
  from.move_to(ordered.data + distance);
  const isize row = ordered.axes.shape[ordered.axes.rank - 1];
  const bool by_rows = to.is_contiguous(0, row) && row * dst.item_size >= 256;
  const isize chunk = by_rows ? row : staging::capacity / dst.item_size;
  staging buffer;
  for (isize done = 0, count = 0; done < to.size(); done += count) {
    count = std::min(chunk, to.size() - done);
    const isize begin = distance > 0 ? done : to.size() - done - count;
    if (by_rows) {
      std::byte* first = to.address(begin);
      std::memmove(first, first + distance, static_cast<std::size_t>(count * dst.item_size));
    } else {
      from.exchange(begin, count, buffer.bytes, true);
      to.exchange(begin, count, buffer.bytes, false);
    }
  }
}

class copy_loop : public loop {
public:
  explicit copy_loop(const copy_job& work) : work_(work) {}

  bool check_data(const char* op) const {
    return !work_.value.may_not_fit() ||
           check_fit(op, work_.value, work_.part.axes, [](isize /*at*/) { return true; });
  }

  bool takes_overlap(const input& value, const operand& out) {
    return is_shift_ = same_steps(out, value) && out.item_size <= staging::capacity;
  }

  void write(const operand& out) const {
    is_shift_ ? shift_elements(out, work_.value.data - out.data) : copy_elements(out, work_.value);
  }

private:
  const copy_job& work_;
  bool is_shift_ = false;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
