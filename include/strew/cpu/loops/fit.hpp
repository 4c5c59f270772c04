#pragma once

// Checks that the integers of a value fit the destination's type. Nearly always all do, which one
// fast scan shows. Only if not does it matter which of them the op uses.

#include "strew/cpu/loops/sequence.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// `is_used` takes a row-major position in `shape`, to which `value` broadcasts.
[[nodiscard]] STREW_COLD inline bool check_fit(const char* op, const operand& value,
                                               const layout& shape,
                                               function_ref<bool(isize)> is_used) {
  const auto count_fitting = value.converts->check().as<fit_kernel>();
  bool all_fit = true;
  for_each_line(value, [&](const std::byte* first, isize step, isize count) {
    all_fit = all_fit && count_fitting(first, step, count) == count;
  });
  if (all_fit || shape.size() == 0) {
    return true;
  }
  const plan<1> loops(order::logical, {{broadcast(value.axes, shape), value.item_size}});
  const isize length = loops.axes[0].extent;
  const isize step = loops.axes[0].steps[0];
  for (isize at = 0; at < loops.size;) {
    const std::byte* first = value.data + loops.offset(0, at);
    const isize left = length - at % length;
    const isize fitting = count_fitting(first, step, left);
    if (fitting < left && is_used(at + fitting)) {
      return value.converts->refuse(op, first + fitting * step);
    }
    at += std::min(fitting + 1, left);
  }
  return true;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
