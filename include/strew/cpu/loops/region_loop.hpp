#pragma once

// Assigns a value to a part of the result.

#include "strew/engine/region.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/region_result.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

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

/// Copies an expression that is fused. Long lines need no buffer.
STREW_NOINLINE inline void copy_produced(const host_tensor& dst, const host_input& src) {
  const plan<2> nest(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  const plan_axis<2>& line = nest.axes[0];
  const bool is_direct =
      src.conversion == nullptr && line.steps[0] == dst.item_size && line.extent >= 256;
  split(nest.size, dst.item_size).run([&](isize /*task*/, isize begin, isize end) {
    for_each_box(nest, begin, end, is_direct ? line.extent : staged_at_once(src),
                 [&](plan<2>& box) {
                   if (is_direct) {
                     return src.produce(src, box.origins[1] / src.item_size, box.size,
                                        dst.data + box.origins[0]);
                   }
                   staging buffer;
                   copy_box(box, dst.data, stage(box, 1, src, buffer), copy_way(dst));
                 });
  });
}

class region_gate {
public:
  region_gate(const copy_job<cpu_kernels>& work, const operand& out)
      : value_(work.source),
        nest_(order::memory, {{out.axes, out.item_size}, {value_.axes, value_.item_size}}) {}

  bool accepts(const dense_sizes& /*sizes*/) const {
    return nest_.rank == 2 && is_small(nest_.size, value_.item_size) &&
           !short_axes::may_apply(nest_, value_.item_size, value_.item_size);
  }

  void write(std::byte* out) const {
    value_.copy({out + nest_.origins[0], value_.data + nest_.origins[1],
                 block_axis_of(nest_.axes[1]), block_axis_of(nest_.axes[0])});
  }

private:
  const host_input& value_;
  plan<2> nest_;
};

class region_loop : public loop {
public:
  using gate = region_gate;

  explicit region_loop(const copy_job<cpu_kernels>& work) : value_(work.source), once_(work) {}

  /// An expression of pixels is best computed in the destination's order, from shuffled leaves.
  STREW_NOINLINE bool reads_in_order(const operand& value, const operand& out) {
    const auto loops = [&] { return plan<2>(order::memory, {{out.axes, 1}, {value.axes, 1}}); };
    if (value_.takes_any_order && same_shape(value.axes, out.axes) &&
        short_axes::may_apply(loops(), 1, 1)) {
      value_.axes = dense_like(out.axes);
    }
    return out.item_size <= staging::capacity && is_sequential(loops(), 1, 1);
  }

  bool takes_overlap(const operand& value, const operand& out) {
    return is_shift_ = value_.conversion == nullptr && same_steps(out, value) &&
                       out.item_size <= staging::capacity;
  }

  bool takes_copy(const op_call<cpu_kernels>& call) { return once_.open(call); }

  void write(const host_tensor& out) const {
    if (once_.is_open() && once_.write()) {
      return;
    }
    if (value_.produce != nullptr) {
      copy_produced(out, value_);
    } else {
      is_shift_ ? shift_elements(out, value_.data - out.data) : copy_elements(out, value_);
    }
  }

private:
  host_input& value_;
  bool is_shift_ = false;
  region_result once_;
};

region_loop loop_for(copy_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
