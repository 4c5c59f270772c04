#pragma once

#include <algorithm>
#include <memory>

#include "strew/core/slicing.hpp"
#include "strew/loop/overlap.hpp"
#include "strew/loop/plan.hpp"
#include "strew/loop/split.hpp"

namespace strew::detail::inline STREW_BUILD {

using position_reader = bool (*)(const std::byte* indices, isize step, isize count, isize length,
                                 isize* positions);

/// Indices of any integer type, read a chunk at a time as positions on one axis.
class index_list {
public:
  static constexpr isize chunk = 2048;

  /// `indices` has rank 0 or 1. Its copy kernel is not used.
  index_list(const operand& indices, position_reader reader) : indices_(indices), reader_(reader) {}

  isize size() const { return indices_.axes.size(); }

  /// Checks the rank and every index, and fixes the axis that they refer to.
  void check(const char* op, int axis, isize length) {
    if (indices_.axes.rank > 1) {
      fail(error::invalid_argument, op, "index must have rank 0 or 1, but its shape is {}",
           {indices_.axes.extents()});
    }
    length_ = length;
    isize positions[chunk];
    const isize distinct = step() == 0 ? std::min<isize>(size(), 1) : size();
    for (isize first = 0; first < distinct; first += chunk) {
      const isize count = std::min(chunk, distinct - first);
      if (!read(first, count, positions)) {
        reader_(indices_.data + first * step(), step(), count, 0,
                positions); // as given, for the message
        for (isize i = 0; i < count; ++i) {
          checked_index(op, positions[i], axis, length);
        }
      }
    }
  }

  bool read(isize first, isize count, isize* positions) const {
    if (copy_) {
      std::copy_n(copy_.get() + first, count, positions);
      return true;
    }
    return reader_(indices_.data + first * step(), step(), count, length_, positions);
  }

  /// Makes the checked list safe to read while `dst` is written.
  void detach_from(const operand& dst) {
    if (may_meet(indices_, dst)) {
      std::unique_ptr<isize[]> positions(new isize[static_cast<std::size_t>(size())]);
      read(0, size(), positions.get());
      copy_ = std::move(positions);
    }
  }

private:
  isize step() const { return size() > 1 ? indices_.axes.strides[0] * indices_.item_size : 0; }

  operand indices_;
  position_reader reader_;
  isize length_ = 0;
  std::unique_ptr<isize[]> copy_;
};

/// The loop of the index ops: a plan over all axes but the indexed one, which kernels loop over
/// themselves. `dst` and `src` have the same shape apart from that axis.
class indexed_loop {
public:
  indexed_loop(const operand& dst, const operand& src, int axis, isize count)
      : dst_(dst.data), src_(src.data), item_size_(dst.item_size),
        axis_{count, step_of(dst, axis), step_of(src, axis)},
        rest_(order::memory, without(dst.axes, axis), dst.item_size, without(src.axes, axis),
              src.item_size) {
    if (axis_.dst_step != 0 && magnitude(axis_.dst_step) < magnitude(rest_.innermost().dst_step)) {
      rest_.use_single_column(); // the indexed axis is the fastest, so it must be the inner loop
    }
  }

  /// Calls `visit(block, axis)` for each block of the other axes. Threads split those, never the
  /// list, so that duplicates keep their order.
  void for_each_block(function_ref<const block&, loop_axis> visit) const {
    pieces_of_rest().run([&](isize /*task*/, isize begin, isize end) {
      rest_.walk(dst_, src_, begin, end, [&](const block& part) { visit(part, axis_); });
    });
  }

  void run(const index_list& indices, indexed_side side, indexed_kernel kernel) const {
    const split rest = pieces_of_rest();
    // A gather writes each slice once, so it can split the list instead.
    if (side == indexed_side::src && rest_.size() > 0 &&
        (rest.tasks() == 1 || rest_.innermost().extent == rest_.size())) {
      split(axis_.extent, rest_.size() * item_size_)
          .run([&](isize /*task*/, isize begin, isize end) {
            run_part(indices, side, kernel, {begin, end}, {0, rest_.size()});
          });
    } else {
      rest.run([&](isize /*task*/, isize begin, isize end) {
        run_part(indices, side, kernel, {0, axis_.extent}, {begin, end});
      });
    }
  }

private:
  struct range {
    isize begin;
    isize end;
  };

  static isize step_of(const operand& tensor, int axis) {
    return broadcast_stride(tensor.axes, axis, tensor.axes.rank) * tensor.item_size;
  }

  static layout without(layout axes, int axis) {
    remove_axis(axes, axis);
    return axes;
  }

  split pieces_of_rest() const {
    // Threads that cut up short slices would fight over their cache lines.
    const bool short_slices = rest_.size() * item_size_ < 2048 && rest_.innermost().extent > 1;
    return {axis_.extent == 0 ? 0 : rest_.size(), short_slices ? 0 : axis_.extent * item_size_};
  }

  [[gnu::noinline]] void run_part(const index_list& indices, indexed_side side,
                                  indexed_kernel kernel, range listed, range rest) const {
    isize positions[index_list::chunk];
    for (isize first = listed.begin; first < listed.end; first += index_list::chunk) {
      const loop_axis axis{std::min(index_list::chunk, listed.end - first), axis_.dst_step,
                           axis_.src_step};
      indices.read(first, axis.extent, positions);
      rest_.walk(dst_ + (side == indexed_side::src ? first * axis.dst_step : 0),
                 src_ + (side == indexed_side::dst ? first * axis.src_step : 0), rest.begin,
                 rest.end, [&](const block& part) { kernel({part, axis, positions}); });
    }
  }

  std::byte* dst_;
  const std::byte* src_;
  isize item_size_;
  loop_axis axis_;
  plan rest_;
};

} // namespace strew::detail::inline STREW_BUILD
