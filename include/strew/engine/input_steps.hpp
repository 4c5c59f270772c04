#pragma once

// The steps that conversions and expressions carry.

#include "strew/engine/jobs.hpp"
#include "strew/plan/overlap.hpp"
#include "strew/plan/plan.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class K, class Loops>
bool engine<K, Loops>::check_fit(const char* op, const typed_operand<K>& value,
                                 const used_elements<K>& used) {
  return used.shape.size() == 0 || Loops::check_fit(op, value, used);
}

/// Whether an expression can be evaluated during the write, and the call still be all or nothing.
template <class K, class Loops>
bool engine<K, Loops>::may_fuse(std::span<const typed_operand<K>> leaves,
                                const fusion_offer& offer) {
  for (const operand& leaf : leaves) {
    if (offer.destination != nullptr && leaf.data != nullptr &&
        may_meet(leaf, *offer.destination) &&
        (offer.in_step == nullptr || !same_places(*offer.in_step, leaf))) {
      return false;
    }
  }
  return !traps_may_be_on();
}

/// Gives each leaf the fewest axes whose logical order is that of the dense result's memory.
template <class K, class Loops>
void engine<K, Loops>::order_leaves(const layout& result, std::span<typed_operand<K>> leaves) {
  for (operand& leaf : leaves) {
    leaf.axes = plan<2>(order::memory, {{result, 1}, {leaf.axes, 1}}).layout_of(1);
  }
}

/// Writes `count` values of an expression with such leaves, from number `first` on.
template <class K, class Loops>
void engine<K, Loops>::compute(std::span<const typed_operand<K>> leaves, leaf_function function,
                               isize item_size, isize first, isize count, std::byte* out) {
  Loops::compute(leaves, function, item_size, first, count, out);
}

} // namespace strew::inline STREW_RELEASE::detail
