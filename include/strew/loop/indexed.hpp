#pragma once

#include <algorithm>

#include "strew/loop/index_list.hpp"
#include "strew/loop/plan.hpp"
#include "strew/loop/split.hpp"

namespace strew::detail::inline STREW_BUILD {

/// The loop of the index ops: a plan over all axes but the indexed one, which kernels loop over
/// themselves.
class indexed_loop {
public:
  /// `slices` is the shape of the listed slices. Apart from their extents on `axis`, `dst` has that
  /// shape and `src` broadcasts to it.
  [[gnu::noinline]] indexed_loop(const operand& dst, const operand& src, const layout& slices,
                                 int axis)
      : dst_(dst.data), src_(src.data), item_size_(dst.item_size),
        axis_{slices.shape[axis], broadcast_stride(dst.axes, axis, slices.rank) * item_size_,
              broadcast_stride(src.axes, axis, slices.rank) * item_size_},
        rest_(order::memory, dst.axes, item_size_, src.axes, item_size_, axis) {
    // If the indexed axis is the fastest, it is the inner loop, unless that would be too short.
    if (axis_.extent > 4 && magnitude(axis_.dst_step) < magnitude(rest_.innermost().dst_step)) {
      rest_.use_single_column();
    }
  }

  /// Calls `visit(block, axis)` for each block of the other axes. Threads split those, never the
  /// list, so that duplicates keep their order.
  void for_each_block(function_ref<void(const block&, loop_axis)> visit) const {
    pieces_of_rest().run([&](isize /*task*/, isize begin, isize end) {
      rest_.walk(dst_, src_, begin, end, [&](const block& part) { visit(part, axis_); });
    });
  }

  [[gnu::noinline]] void run(const index_list& indices, indexed_side side,
                             indexed_kernel kernel) const {
    const split rest = pieces_of_rest();
    // A gather writes each slice once, so it can split the list instead.
    const bool by_list = side == indexed_side::src && rest_.size() > 0 &&
                         (rest.tasks() == 1 || rest_.innermost().extent == rest_.size());
    (by_list ? split(axis_.extent, rest_.size() * item_size_) : rest)
        .run([&](isize /*task*/, isize begin, isize end) {
          const isize last = by_list ? end : axis_.extent;
          isize buffer[index_list::chunk];
          for (isize first = by_list ? begin : 0; first < last; first += index_list::chunk) {
            const loop_axis axis{std::min(index_list::chunk, last - first), axis_.dst_step,
                                 axis_.src_step};
            const std::byte* positions = indices.read(first, axis.extent, buffer);
            rest_.walk(dst_ + (side == indexed_side::src ? first * axis.dst_step : 0),
                       src_ + (side == indexed_side::dst ? first * axis.src_step : 0),
                       by_list ? 0 : begin, by_list ? rest_.size() : end,
                       [&](const block& part) { kernel({part, axis, positions}); });
          }
        });
  }

private:
  split pieces_of_rest() const {
    // Threads that cut up short slices would fight over their cache lines.
    const bool short_slices = rest_.size() * item_size_ < 2048 && rest_.innermost().extent > 1;
    return {axis_.extent == 0 ? 0 : rest_.size(), short_slices ? 0 : axis_.extent * item_size_};
  }

  std::byte* dst_;
  const std::byte* src_;
  isize item_size_;
  loop_axis axis_;
  plan rest_;
};

} // namespace strew::detail::inline STREW_BUILD
