#pragma once

// The steps that an expression carries.

#include "strew/core/function_ref.hpp"
#include "strew/engine/input.hpp"
#include "strew/plan/overlap.hpp"
#include "strew/plan/plan.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The tensors at the ends of an expression, a run at a time.
struct leaf_runs {
  static constexpr int max_leaves = 16;
  static constexpr isize max_item_size = 16;
  /// The elements in a run. A loop of a fixed length is one that compilers vectorise.
  static constexpr isize length = 64;

  const std::byte* data[max_leaves];
  isize steps[max_leaves]; // from one run to the next, or 0 where a leaf is broadcast
};

/// Writes `count` contiguous values of an expression.
using leaf_function = function_ref<void(std::byte* out, const leaf_runs& leaves, isize count)>;

/// Whether an expression can be evaluated during the write, and the call still be all or nothing.
struct may_fuse {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(std::span<const typed_operand<K>> leaves, const fusion_offer& offer) {
    for (const operand& leaf : leaves) {
      if (offer.destination != nullptr && leaf.data != nullptr &&
          may_meet(leaf, *offer.destination) &&
          (offer.in_step == nullptr || !same_places(*offer.in_step, leaf))) {
        return false;
      }
    }
    return !traps_may_be_on();
  }
};

/// Gives each leaf the fewest axes whose logical order is that of the dense result's memory.
struct orders_leaves {
  template <class Loops, class K = typename Loops::kernels>
  static void run(const layout& result, std::span<typed_operand<K>> leaves) {
    for (operand& leaf : leaves) {
      leaf.axes = plan<2>(order::memory, {{result, 1}, {leaf.axes, 1}}).layout_of(1);
    }
  }
};

/// Writes `count` values of an expression with such leaves, from number `first` on.
struct computes_leaves {
  template <class Loops, class K = typename Loops::kernels>
  static void run(std::span<const typed_operand<K>> leaves, leaf_function function, isize item_size,
                  isize first, isize count, std::byte* out) {
    compute_leaves(leaves, function, item_size, first, count, out);
  }
};

} // namespace strew::inline STREW_RELEASE::detail
