#pragma once

// A copy follows the destination's memory, whatever the order of its axes, and threads share out
// the flat range of steps. So two column-major matrices are one line, and a transpose is one block,
// which the kernel cuts into tiles.

#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/engine/jobs.hpp"
#include "strew/plan/overlap.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Copies `src`, broadcast and converted, to `dst`. They must not meet.
STREW_NOINLINE inline void copy_elements(const host_tensor& dst, const host_tensor& src) {
  STREW_ASSERT(dst.item_size == src.value_size());
  plan<2> nest(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  const split pieces(nest.size, dst.item_size);
  const auto kernel = src.reading_kernel();
  if (!has_small_patches(nest)) {
    pair_fastest_axes(nest);
  }
  pieces.run([&](isize /*piece*/, isize begin, isize end) {
    for_each_box(nest, begin, end, isize_max,
                 [&](plan<2>& box) { copy_box(box, dst.data, src.data, kernel); });
  });
}

/// A tensor in the order of its memory.
STREW_NOINLINE inline host_tensor in_memory_order(const host_tensor& tensor) {
  const plan<2> nest(order::memory, {{tensor.axes, 1}, {tensor.axes, 1}});
  host_tensor result = tensor.with(nest.layout_of(0));
  result.data += nest.origins[0] * tensor.item_size;
  return result;
}

/// Copies to `dst` from the same layout `distance` bytes away, as `memmove` does: from the end that
/// overwrites nothing unread.
STREW_COLD inline void shift_elements(const host_tensor& dst, isize distance) {
  const host_tensor ordered = in_memory_order(dst);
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

/// Copies an expression that is fused.
STREW_NOINLINE inline void copy_produced(const host_tensor& dst, const host_input& src) {
  const plan<2> nest(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  split(nest.size, dst.item_size).run([&](isize /*piece*/, isize begin, isize end) {
    for_each_box(nest, begin, end, staged_at_once(src), [&](plan<2>& box) {
      staging buffer;
      copy_box(box, dst.data, stage(box, 1, src, buffer), dst.copy);
    });
  });
}

class copy_loop : public loop {
public:
  explicit copy_loop(const copy_job<cpu_kernels>& work) : value_(work.source) {}

  static bool reads_in_order(const operand& value, const operand& out) {
    return out.item_size <= staging::capacity &&
           is_sequential(plan<2>(order::memory, {{out.axes, 1}, {value.axes, 1}}), 1, 1);
  }

  bool takes_overlap(const operand& value, const operand& out) {
    return is_shift_ = value_.conversion == nullptr && same_steps(out, value) &&
                       out.item_size <= staging::capacity;
  }

  void write(const host_tensor& out) const {
    if (value_.produce != nullptr) {
      copy_produced(out, value_);
    } else {
      is_shift_ ? shift_elements(out, value_.data - out.data) : copy_elements(out, value_);
    }
  }

private:
  const host_input& value_;
  bool is_shift_ = false;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
