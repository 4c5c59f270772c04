#pragma once

// Runs any range of a plan's steps as a few patches of its two innermost loops. Steps 2 to 12 of
// loops with the extents 3 and 5 are three patches:
//
//     . . a
//     b b b
//     b b b
//     b b b
//     c . .

#include "strew/cpu/kernels/block.hpp"
#include "strew/plan/plan.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <int N>
struct patch {
  isize offsets[N];
  plan_axis<N> rows;
  plan_axis<N> cols;
};

template <int N>
bool is_one_patch(const plan<N>& loops) {
  return loops.rank == 2 && loops.size > 0;
}

template <int N>
STREW_INLINE patch<N> first_patch(const plan<N>& loops) {
  patch<N> first{{}, loops.axes[1], loops.axes[0]};
  for (int m = 0; m < N; ++m) {
    first.offsets[m] = loops.origins[m];
  }
  return first;
}

/// Covers steps [begin, end) of the loops, in order.
template <int N>
STREW_NOINLINE void walk(const plan<N>& loops, isize begin, isize end,
                         std::type_identity_t<function_ref<void(const patch<N>&)>> visit) {
  STREW_ASSERT(0 <= begin && begin <= end && end <= loops.size);
  if (is_one_patch(loops) && end - begin == loops.size) {
    visit(first_patch(loops));
    return;
  }
  const plan_axis<N>* axes = loops.axes;
  const isize columns = axes[0].extent;
  isize index[max_rank + 1];
  for (isize a = 0, rest = begin; a < loops.rank; ++a) {
    const bool carries = rest >= axes[a].extent; // division is slow
    index[a] = carries ? rest % axes[a].extent : rest;
    rest = carries ? rest / axes[a].extent : 0;
  }
  for (isize left = end - begin; left > 0;) {
    patch<N> next = first_patch(loops);
    for (int a = 0; a < loops.rank; ++a) {
      for (int m = 0; m < N; ++m) {
        next.offsets[m] += index[a] * axes[a].steps[m];
      }
    }
    if (index[0] != 0 || left <= columns) {
      next.rows.extent = 1;
      next.cols.extent = std::min(columns - index[0], left);
    } else {
      next.rows.extent -= index[1];
      if (next.rows.extent * columns > left) {
        next.rows.extent = left / columns;
      }
    }
    visit(next);
    left -= next.rows.extent * next.cols.extent;
    index[0] = 0;
    index[1] += next.rows.extent;
    for (int a = 1; a + 1 < loops.rank && index[a] == axes[a].extent; ++a) {
      index[a] = 0;
      ++index[a + 1];
    }
  }
}

STREW_INLINE loop_axis loop_of(const plan_axis<2>& axis) {
  return {unvectorised(axis.extent), unvectorised(axis.steps[0]), unvectorised(axis.steps[1])};
}

/// A patch of a destination and a source, as kernels take it.
STREW_INLINE block block_at(std::byte* dst, const std::byte* src, const patch<2>& part) {
  return {dst + unvectorised(part.offsets[0]), src + unvectorised(part.offsets[1]),
          loop_of(part.rows), loop_of(part.cols)};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
