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
  /// The axis `left_out` gets no loop.
  [[gnu::noinline]] plan(order visit, const layout& dst, isize dst_item, const layout& src,
                         isize src_item, int left_out = -1) {
    int rank = 0;
    isize size = 1;
    bool ascending = true; // the usual case, which needs no reordering
    for (int a = dst.rank - 1; a >= 0; --a) {
      const isize extent = a == left_out ? 1 : dst.shape[a];
      size *= extent;
      if (extent > 1) {
        const loop_axis axis{extent, dst.strides[a] * dst_item,
                             broadcast_stride(src, a, dst.rank) * src_item};
        ascending &= axis.dst_step >= (rank == 0 ? 0 : axes_[rank - 1].dst_step);
        rank = append(rank, axis);
      }
    }
    rank_ = rank;
    size_ = size;
    if (visit == order::memory && (!ascending || rank > 2)) {
      reorder();
    }
    while (rank_ < 2) {
      axes_[rank_++] = {1, dst_item, src_item};
    }
  }

  plan(order visit, const operand& dst, const operand& src)
      : plan(visit, dst.axes, dst.item_size, src.axes, src.item_size) {}

  isize size() const { return size_; }
  const loop_axis& innermost() const { return axes_[0]; }

  /// Whether the destination is faster along the second loop than along the innermost.
  bool is_transposed() const {
    return axes_[1].extent > 1 && axes_[1].dst_step != 0 &&
           magnitude(axes_[1].dst_step) < magnitude(axes_[0].dst_step);
  }

  /// Makes the innermost loop the rows of each block, which then has one column.
  void use_single_column() {
    for (int a = rank_++; a > 0; --a) {
      axes_[a] = axes_[a - 1];
    }
    axes_[0].extent = 1;
  }

  /// The destination's byte offset at step `position` of the loops.
  [[gnu::noinline]] isize dst_offset(isize position) const {
    isize offset = dst_origin_;
    int a = 0;
    for (; position >= axes_[a].extent; position /= axes_[a++].extent) {
      offset += position % axes_[a].extent * axes_[a].dst_step;
    }
    return offset + position * axes_[a].dst_step;
  }

  bool is_one_block() const { return rank_ == 2 && size_ > 0; }
  block first_block(std::byte* dst, const std::byte* src) const {
    return {dst + dst_origin_, src + src_origin_, axes_[1], axes_[0]};
  }

  /// Covers steps [begin, end) of the loops, in order, with as few blocks as possible.
  [[gnu::noinline]] void walk(std::byte* dst, const std::byte* src, isize begin, isize end,
                              function_ref<void(const block&)> visit) const {
    const loop_axis& cols = axes_[0];
    if (is_one_block() && end - begin == size_) {
      visit(first_block(dst, src));
      return;
    }
    isize index[max_rank + 1];
    for (isize a = 0, rest = begin; a < rank_; ++a) {
      const bool carries = rest >= axes_[a].extent; // division is slow
      index[a] = carries ? rest % axes_[a].extent : rest;
      rest = carries ? rest / axes_[a].extent : 0;
    }
    for (isize left = end - begin; left > 0;) {
      block next = first_block(dst, src);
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

private:
  /// Adds a loop around the first `rank`, or merges it with the last of them. Returns the new rank.
  int append(int rank, loop_axis axis) {
    if (rank > 0) {
      loop_axis& inner = axes_[rank - 1];
      if (axis.dst_step - inner.dst_step == (inner.extent - 1) * inner.dst_step &&
          axis.src_step - inner.src_step == (inner.extent - 1) * inner.src_step) {
        inner.extent *= axis.extent;
        return rank;
      }
    }
    axes_[rank] = axis;
    return rank + 1;
  }

  [[gnu::noinline]] void reorder() {
    follow_destination();
    const int unmerged = std::exchange(rank_, 0);
    for (int a = 0; a < unmerged; ++a) {
      rank_ = append(rank_, axes_[a]);
    }
    pair_with_fastest_source_axis();
  }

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
