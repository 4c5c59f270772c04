#pragma once

// A plan is the fewest nested loops that visit N tensors in step. Axes of length 1 are dropped, and
// neighbours that act as one are merged. Filling floats of shape (4, 1, 5, 6) from a row of 6:
//
//     extent   steps in bytes
//     6        4, 4             the innermost loop
//     20       24, 0            axes 0 and 2, merged
//
// It is plain data, and knows no address: each device has its own way to run the loops.

#include "strew/plan/broadcast.hpp"

#include <utility>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

enum class order {
  logical, // row-major over the indices
  memory,  // whatever suits the strides of the first tensor
};

template <int N>
struct plan_axis {
  isize extent;
  isize steps[N];
};

/// One of a plan's tensors. The first gives the shape, and the others broadcast to it.
struct plan_member {
  const layout& axes;
  isize item_size;
};

template <int N>
struct plan {
  plan() = default;

  /// There are always two loops or more.
  STREW_NOINLINE plan(order visit, const plan_member (&members)[N]) {
    const layout& first = members[0].axes;
    int loops = 0;
    isize total = 1;
    bool ascending = true; // the usual case, which needs no sorting
    for (int a = first.rank - 1; a >= 0; --a) {
      plan_axis<N> axis;
      axis.extent = first.shape[a];
      total *= axis.extent;
      if (axis.extent > 1) {
        axis.steps[0] = first.strides[a] * members[0].item_size;
        for (int m = 1; m < N; ++m) {
          axis.steps[m] = broadcast_stride(members[m].axes, a, first.rank) * members[m].item_size;
        }
        ascending &= axis.steps[0] >= (loops == 0 ? 0 : axes[loops - 1].steps[0]);
        loops = append(loops, axis);
      }
    }
    rank = loops;
    size = total;
    if constexpr (N > 1) { // the order of a lone tensor is always the logical one
      if (visit == order::memory && !ascending) {
        follow_first_tensor();
        rank = axes[1].extent > 1 ? rank : 1;
      }
    }
    for (; rank < 2; ++rank) {
      axes[rank].extent = 1;
      for (int m = 0; m < N; ++m) {
        axes[rank].steps[m] = members[m].item_size;
      }
    }
  }

  /// Makes this a plan of one step, at these offsets, for `push` to add loops to.
  void restart_at(const isize (&offsets)[N]) {
    rank = 0;
    size = 1;
    for (int m = 0; m < N; ++m) {
      origins[m] = offsets[m];
    }
    axes[0] = axes[1] = {1, {}};
  }

  /// Adds a loop around the others. With fewer than two, the missing ones have the extent 1.
  void push(const plan_axis<N>& axis) {
    axes[rank++] = axis;
    size *= axis.extent;
  }

  /// Merges the neighbours that act as one, as after a change of their steps.
  STREW_NOINLINE void merge() {
    const int unmerged = std::exchange(rank, 0);
    for (int a = 0; a < unmerged; ++a) {
      rank = axes[a].extent > 1 ? append(rank, axes[a]) : rank;
    }
    for (; rank < 2; ++rank) {
      axes[rank] = {1, {}};
    }
  }

  /// Runs every loop forwards in the first tensor, and sorts them by its steps.
  STREW_NOINLINE void follow_first_tensor() {
    for (int a = 0; a < rank; ++a) {
      if (plan_axis<N>& axis = axes[a]; axis.steps[0] < 0) {
        for (int m = 0; m < N; ++m) {
          origins[m] += (axis.extent - 1) * axis.steps[m];
          axis.steps[m] = -axis.steps[m];
        }
      }
      for (int b = a; b > 0 && axes[b].steps[0] < axes[b - 1].steps[0]; --b) {
        std::swap(axes[b], axes[b - 1]);
      }
    }
    merge();
  }

  /// Keeps only the steps of a loop from `begin` to before `end`.
  void narrow(int loop, isize begin, isize end) {
    plan_axis<N>& axis = axes[loop];
    size = size / axis.extent * (end - begin);
    axis.extent = end - begin;
    for (int m = 0; m < N; ++m) {
      origins[m] += begin * axis.steps[m];
    }
  }

  /// Moves loop `from` to the place `to`, and keeps the order of the others.
  STREW_NOINLINE void move_loop(int from, int to) {
    for (const int step = to > from ? 1 : -1; from != to; from += step) {
      std::swap(axes[from], axes[from + step]);
    }
  }

  /// The byte offset of tensor `member` at step `position` of the loops.
  STREW_NOINLINE isize offset(int member, isize position) const {
    STREW_ASSERT(position >= 0 && position < size);
    isize bytes = origins[member];
    int a = 0;
    for (; position >= axes[a].extent; position /= axes[a++].extent) {
      bytes += position % axes[a].extent * axes[a].steps[member];
    }
    return bytes + position * axes[a].steps[member];
  }

  /// The loops as a layout of tensor `member`, with its steps for strides. They must not be empty.
  layout layout_of(int member) const {
    layout result;
    for (int a = rank - 1; a >= 0; --a) {
      result.push(axes[a].extent, axes[a].steps[member]);
    }
    return result;
  }

  int rank;
  isize size;                      // steps in all
  isize origins[N] = {};           // where the first step is, if a loop runs against its axis
  plan_axis<N> axes[max_rank + 1]; // innermost first

private:
  /// Adds a loop around the first `loops`, or merges it with the last of them. Returns their
  /// number.
  STREW_INLINE int append(int loops, const plan_axis<N>& axis) {
    if (loops > 0) {
      plan_axis<N>& inner = axes[loops - 1];
      bool continues = true;
      for (int m = 0; m < N; ++m) {
        continues &= axis.steps[m] - inner.steps[m] == (inner.extent - 1) * inner.steps[m];
      }
      if (continues) {
        inner.extent *= axis.extent;
        return loops;
      }
    }
    axes[loops] = axis;
    return loops + 1;
  }
};

/// If the source is fastest along another axis than the destination, the two inner loops get
/// both, so that a kernel can tile them.
inline void pair_fastest_axes(plan<2>& loops) {
  int fastest = 0;
  for (int a = 1; loops.rank > 2 && a < loops.rank; ++a) {
    const isize step = loops.axes[a].steps[1];
    if (step != 0 && magnitude(step) < magnitude(loops.axes[fastest].steps[1])) {
      fastest = a;
    }
  }
  if (fastest > 1) {
    loops.move_loop(fastest, 1);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
