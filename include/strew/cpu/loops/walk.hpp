#pragma once

// Any range of a plan's steps is a few boxes, each a plan of its own. Steps 2 to 12 of loops with
// the extents 3 and 5 are three:
//
//     . . a
//     b b b
//     b b b
//     b b b
//     c . .
//
// Kernels take the two innermost loops of a box, a patch, at a time. If those are short, as in a
// batch of 2 by 2 matrices, the boxes are cut to fit the cache, and each runs its longest loops
// innermost.

#include "strew/core/function_ref.hpp"
#include "strew/cpu/kernel_types.hpp"
#include "strew/plan/plan.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Covers steps [begin, end), in order, with boxes of `most` steps or fewer.
template <int N>
STREW_NOINLINE void for_each_box(const plan<N>& nest, isize begin, isize end, isize most,
                                 std::type_identity_t<function_ref<void(plan<N>&)>> visit) {
  STREW_ASSERT(0 <= begin && begin <= end && end <= nest.size && most > 0);
  plan<N> box;
  if (end - begin == nest.size && nest.size <= most && nest.size > 0) {
    box.restart_at(nest.origins);
    for (int a = 0; a == 0 || box.size < nest.size; ++a) {
      box.push(nest.axes[a]);
    }
    return visit(box);
  }
  while (begin < end) {
    const isize limit = std::min(most, end - begin);
    box.restart_at(nest.origins);
    bool grows = true;
    for (isize a = 0, rest = begin; a < nest.rank && (grows || rest != 0); ++a) {
      plan_axis<N> axis = nest.axes[a];
      const isize extent = axis.extent;
      const bool carries = rest >= extent; // division is slow
      const isize index = carries ? rest % extent : rest;
      rest = carries ? rest / extent : 0;
      for (int m = 0; m < N; ++m) {
        box.origins[m] += index * axis.steps[m];
      }
      if (grows) {
        axis.extent = (extent - index) * box.size <= limit ? extent - index : limit / box.size;
        box.push(axis);
        grows = axis.extent == extent && 2 * box.size <= limit;
      }
    }
    begin += box.size;
    visit(box);
  }
}

/// Calls `visit(offsets)` for each step of the loops from `first` outwards, in order.
template <int N, class Visit>
STREW_INLINE void for_each_step(const plan<N>& nest, int first, const Visit& visit) {
  isize offsets[N];
  for (int m = 0; m < N; ++m) {
    offsets[m] = nest.origins[m];
  }
  isize index[max_rank + 1];
  for (int a = first; a < nest.rank; ++a) {
    index[a] = unvectorised(0);
  }
  for (int a = -1; a < nest.rank;) {
    visit(offsets);
    for (a = first; a < nest.rank; ++a) {
      const plan_axis<N>& axis = nest.axes[a];
      const bool carries = ++index[a] == axis.extent;
      for (int m = 0; m < N; ++m) {
        offsets[m] += carries ? (1 - axis.extent) * axis.steps[m] : axis.steps[m];
      }
      if (!carries) {
        break;
      }
      index[a] = 0;
    }
  }
}

/// Makes `member` of `box` address a dense buffer with items of this size, in which what is
/// broadcast stays so. Returns the plan that pairs the buffer with the member's old places.
template <int N>
STREW_NOINLINE plan<2> redirect_to_buffer(plan<N>& box, int member, isize item_size) {
  plan<2> pair;
  pair.restart_at({0, std::exchange(box.origins[member], 0)});
  for (int a = 0; a < box.rank; ++a) {
    if (isize& step = box.axes[a].steps[member]; step != 0) {
      const isize dense_step = pair.size * item_size;
      pair.push(plan_axis<2>{box.axes[a].extent, {dense_step, step}});
      step = dense_step;
    }
  }
  pair.merge();
  return pair;
}

/// A box of this many steps stays in the cache, in whatever order it is visited.
inline constexpr isize cached_steps = 2048;

// The one policy for short axes. Every loop that may reorder a box asks these.

/// Whether a line is too short to be worth a turn of a kernel's outer loop, or a call.
constexpr bool is_short(isize extent) { return extent < 16; }

/// Whether a call of a kernel for a patch would cost more than its work.
constexpr bool is_small_patch(isize columns, isize rows) {
  return columns * rows < (std::min(columns, rows) <= 4 ? 256 : 64);
}

/// Whether there are enough steps to pay for another order.
constexpr bool repays_reordering(isize steps) { return steps >= 128; }

template <int N>
bool has_small_patches(const plan<N>& nest) {
  return nest.rank > 2 && is_small_patch(nest.axes[0].extent, nest.axes[1].extent);
}

/// Moves the two longest loops from `first` outwards to that place, the longer one innermost. A
/// loop of 8 or more stays there, as it follows memory.
template <int N>
STREW_NOINLINE void put_longest_first(plan<N>& nest, int first = 0) {
  for (int to = first + (nest.axes[first].extent >= 8 ? 1 : 0); to < first + 2 && to < nest.rank;
       ++to) {
    int longest = to;
    for (int a = to + 1; a < nest.rank; ++a) {
      longest = nest.axes[a].extent > nest.axes[longest].extent ? a : longest;
    }
    nest.move_loop(longest, to);
  }
}

STREW_INLINE block_axis block_axis_of(const plan_axis<2>& axis) {
  return {unvectorised(axis.extent), unvectorised(axis.steps[0]), unvectorised(axis.steps[1])};
}

/// Loop `a` of a destination, a source and a guide. One that is missing has the extent 1.
STREW_INLINE guided_axis guided_axis_of(const plan<3>& nest, int a) {
  const plan_axis<3>& axis = nest.axes[a < nest.rank ? a : 0];
  return a < nest.rank ? guided_axis{unvectorised(axis.extent), unvectorised(axis.steps[0]),
                                     unvectorised(axis.steps[1]), unvectorised(axis.steps[2])}
                       : guided_axis{1, 0, 0, 0};
}

/// Calls `kernel` for each patch of a destination and a source, in order. They must not be empty.
STREW_NOINLINE inline void for_each_block(const plan<2>& nest, std::byte* dst, const std::byte* src,
                                          block_kernel kernel) {
  block next{dst, src, block_axis_of(nest.axes[1]), block_axis_of(nest.axes[0])};
  for_each_step(nest, 2, [&](const isize* offsets) {
    next.dst = dst + offsets[0];
    next.src = src + offsets[1];
    kernel(next);
  });
}

/// Calls `visit(first, step, count)` for lines that cover the distinct elements of a tensor, in any
/// order.
STREW_NOINLINE inline void for_each_line(const operand& tensor,
                                         function_ref<void(const std::byte*, isize, isize)> visit) {
  if (const layout& axes = tensor.axes;
      axes.rank == 1 && axes.shape[0] > 0 && axes.strides[0] > 0) {
    return visit(tensor.data, axes.strides[0] * tensor.item_size, axes.shape[0]);
  }
  const layout distinct = without_repeats(tensor.axes);
  const plan<2> nest(order::memory, {{distinct, tensor.item_size}, {distinct, 0}});
  const bool reorders = is_short(nest.axes[0].extent);
  for_each_box(nest, 0, nest.size, reorders ? cached_steps : isize_max, [&](plan<2>& box) {
    if (reorders) {
      put_longest_first(box);
    }
    for_each_step(box, 1, [&](const isize* offsets) {
      visit(tensor.data + offsets[0], box.axes[0].steps[0], box.axes[0].extent);
    });
  });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
