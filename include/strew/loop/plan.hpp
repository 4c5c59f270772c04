#pragma once

#include <algorithm>
#include <utility>

#include "strew/core/broadcast.hpp"
#include "strew/loop/operand.hpp"

namespace strew::detail::inline STREW_BUILD {

enum class order {
  logical, // row-major over the indices
  memory,  // whatever suits the destination's strides
};

/// The loops that pair each element of a destination with one of a source that broadcasts to it.
/// Axes of length 1 are dropped and neighbours that act as one are merged.
class plan {
public:
  plan(order visit, const layout& dst, isize dst_item, const layout& src, isize src_item) {
    for (int a = dst.rank - 1; a >= 0; --a) {
      size_ *= dst.shape[a];
      if (dst.shape[a] > 1) {
        axes_[rank_++] = {dst.shape[a], dst.strides[a] * dst_item,
                          broadcast_stride(src, a, dst.rank) * src_item};
      }
    }
    if (visit == order::memory) {
      follow_destination();
    }
    merge_axes();
    if (visit == order::memory && rank_ > 2) {
      pair_with_fastest_source_axis();
    }
    while (rank_ < 2) {
      axes_[rank_++] = {1, dst_item, src_item};
    }
  }

  plan(order visit, const operand& dst, const operand& src)
      : plan(visit, dst.axes, dst.item_size, src.axes, src.item_size) {}

  isize size() const { return size_; }
  const loop_axis& innermost() const { return axes_[0]; }

  /// Makes the innermost loop the rows of each block, which then has one column.
  void use_single_column() {
    for (int a = rank_++; a > 0; --a) {
      axes_[a] = axes_[a - 1];
    }
    axes_[0].extent = 1;
  }

  /// The destination's byte offset at step `position` of the loops.
  isize dst_offset(isize position) const {
    isize offset = dst_origin_;
    int a = 0;
    for (; position >= axes_[a].extent; position /= axes_[a++].extent) {
      offset += position % axes_[a].extent * axes_[a].dst_step;
    }
    return offset + position * axes_[a].dst_step;
  }

  /// Covers steps [begin, end) of the loops, in order, with as few blocks as possible.
  [[gnu::noinline]] void walk(std::byte* dst, const std::byte* src, isize begin, isize end,
                              function_ref<const block&> visit) const {
    const loop_axis& cols = axes_[0];
    isize index[max_rank + 1];
    for (isize a = 0, rest = begin; a < rank_; ++a) {
      const bool carries = rest >= axes_[a].extent; // division is slow
      index[a] = carries ? rest % axes_[a].extent : rest;
      rest = carries ? rest / axes_[a].extent : 0;
    }
    for (isize left = end - begin; left > 0;) {
      block next{dst + dst_origin_, src + src_origin_, axes_[1], cols};
      for (int a = 0; a < rank_; ++a) {
        next.dst += index[a] * axes_[a].dst_step;
        next.src += index[a] * axes_[a].src_step;
      }
      if (index[0] != 0 || left <= cols.extent) {
        next.rows.extent = 1;
        next.cols.extent = std::min(cols.extent - index[0], left);
      } else {
        next.rows.extent -= index[1];
        if (next.rows.extent * cols.extent > left) {
          next.rows.extent = left / cols.extent;
        }
      }
      visit(next);
      left -= next.rows.extent * next.cols.extent;
      index[0] = 0;
      index[1] += next.rows.extent;
      for (int a = 1; a + 1 < rank_ && index[a] == axes_[a].extent; ++a) {
        index[a] = 0;
        ++index[a + 1];
      }
    }
  }

  /// The whole plan as one block, if it has only two loops.
  bool is_one_block() const { return rank_ == 2; }
  block first_block(std::byte* dst, const std::byte* src) const {
    return {dst + dst_origin_, src + src_origin_, axes_[1], axes_[0]};
  }

private:
  /// Runs every axis forwards in the destination, and sorts them by its steps.
  void follow_destination() {
    for (int a = 0; a < rank_; ++a) {
      loop_axis& axis = axes_[a];
      if (axis.dst_step < 0) {
        dst_origin_ += (axis.extent - 1) * axis.dst_step;
        src_origin_ += (axis.extent - 1) * axis.src_step;
        axis = {axis.extent, -axis.dst_step, -axis.src_step};
      }
      for (int b = a; b > 0 && axes_[b].dst_step < axes_[b - 1].dst_step; --b) {
        std::swap(axes_[b], axes_[b - 1]);
      }
    }
  }

  void merge_axes() {
    int last = 0;
    for (int a = 1; a < rank_; ++a) {
      loop_axis& inner = axes_[last];
      if (axes_[a].dst_step - inner.dst_step == (inner.extent - 1) * inner.dst_step &&
          axes_[a].src_step - inner.src_step == (inner.extent - 1) * inner.src_step) {
        inner.extent *= axes_[a].extent;
      } else if (++last != a) {
        axes_[last] = axes_[a];
      }
    }
    rank_ = std::min(rank_, last + 1);
  }

  /// If the source is fastest along another axis than the destination, blocks get both, to tile
  /// them.
  void pair_with_fastest_source_axis() {
    int fastest = 0;
    for (int a = 1; a < rank_; ++a) {
      if (axes_[a].src_step != 0 &&
          magnitude(axes_[a].src_step) < magnitude(axes_[fastest].src_step)) {
        fastest = a;
      }
    }
    for (; fastest > 1; --fastest) {
      std::swap(axes_[fastest], axes_[fastest - 1]);
    }
  }

  int rank_ = 0;
  isize size_ = 1;
  isize dst_origin_ = 0;
  isize src_origin_ = 0;
  loop_axis axes_[max_rank + 1]; // innermost first
};

} // namespace strew::detail::inline STREW_BUILD
