#pragma once

#include <memory>

#include "strew/loop/overlap.hpp"
#include "strew/loop/plan.hpp"
#include "strew/loop/split.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Copies `src`, broadcast, to `dst`. They must not meet.
[[gnu::noinline]] inline void copy_elements(const operand& dst, const operand& src) {
  const plan loops(order::memory, dst, src);
  const split pieces(loops.size(), dst.item_size);
  if (pieces.tasks() == 1 && loops.is_one_block()) { // the short way, for tiny calls
    dst.copy(loops.first_block(dst.data, src.data));
    return;
  }
  pieces.run([&](isize /*task*/, isize begin, isize end) {
    loops.walk(dst.data, src.data, begin, end, [&](const block& part) { dst.copy(part); });
  });
}

/// Memory that a call holds until it returns.
using scratch = std::unique_ptr<std::byte[]>;

/// Points `input` at a dense copy of itself. What is broadcast stays so.
[[nodiscard, gnu::noinline]] inline scratch move_to_scratch(operand& input) {
  const operand distinct = input.with(without_repeats(input.axes));
  operand copy = input.with(dense(distinct.axes));
  scratch memory(new std::byte[static_cast<std::size_t>(copy.axes.size() * copy.item_size)]);
  copy.data = memory.get();
  copy_elements(copy, distinct);
  input = copy.with(broadcast(copy.axes, input.axes));
  return memory;
}

/// Makes `input` safe to read while `dst` is written, for as long as the result lives.
[[nodiscard]] inline scratch detach(operand& input, const operand& dst) {
  return may_meet(input, dst) ? move_to_scratch(input) : nullptr;
}

/// Copies `src`, broadcast, to `dst`, as if all of it were read first.
inline void assign(const operand& dst, operand& src) {
  if (!same_elements(dst, src)) {
    const scratch copy = detach(src, dst);
    copy_elements(dst, src);
  }
}

} // namespace strew::detail::inline STREW_BUILD
