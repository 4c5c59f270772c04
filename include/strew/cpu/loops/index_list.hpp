#pragma once

// An index of any integer type and layout, checked once, and then read a line at a time as
// positions: on an axis of length 5, the indices {3, -1} are the positions {3, 4}. 64-bit indices
// with none to wrap are used where they lie.

#include "strew/cpu/kernels/moves.hpp"
#include "strew/cpu/loops/walk.hpp"
#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct index_list {
  static constexpr isize chunk = 1024;

  /// `index` may be pointed at a copy of itself later.
  [[nodiscard]] STREW_NOINLINE bool check(const char* op, const index_input& given,
                                          const index_rule& own_rule) {
    index = &given;
    rule = own_rule;
    const operand& tensor = given.tensor;
    are_positions = tensor.item_size == 8 && rule.mode != index_mode::circular;
    has_skips = false;
    bool is_fine = true;
    if (tensor.axes.rank == 1 && tensor.axes.strides[0] == 1) { // the short way, for tiny calls
      is_fine = check_line(tensor.data, tensor.item_size, tensor.axes.shape[0]);
    } else {
      for_each_line(tensor, [&](const std::byte* first, isize step, isize count) {
        is_fine = is_fine && check_line(first, step, count);
      });
    }
    return is_fine || refuse_first(op);
  }

  /// Reads `chunk` indices or fewer. One that is skipped stays negative.
  bool read(const std::byte* first, isize step, isize count, isize* positions) const {
    STREW_ASSERT(count <= chunk);
    const index_reader reader = index != nullptr ? index->read.as<index_reader>() : copy_positions;
    return reader(first, step, count, rule.wrap(), rule.greatest(), positions);
  }

  const index_input* index; // null for positions that a loop has made
  index_rule rule;
  bool are_positions;
  bool has_skips;

private:
  static bool copy_positions(const std::byte* first, isize step, isize count, isize /*wrap*/,
                             isize /*greatest*/, isize* positions) {
    for (isize i = 0; i < count; ++i) {
      positions[i] = load_element<isize>(first + i * step);
    }
    return true;
  }

  STREW_NOINLINE bool check_line(const std::byte* first, isize step, isize count) {
    are_positions =
        are_positions && STREW_KERNEL(all_are_positions)(first, step, count, rule.greatest());
    isize positions[chunk];
    for (isize done = 0; !are_positions && done < count; done += chunk) {
      const isize part = std::min(chunk, count - done);
      if (!read(first + done * step, step, part, positions)) {
        has_skips = true;
        if (rule.mode != index_mode::skip ||
            *std::max_element(positions, positions + part) > rule.greatest()) {
          return false;
        }
      }
    }
    return true;
  }

  /// Reports the first bad index in row-major order.
  STREW_COLD bool refuse_first(const char* op) const {
    const operand& tensor = index->tensor;
    const plan<1> elements(order::logical, {{without_repeats(tensor.axes), tensor.item_size}});
    for (isize at = 0;; ++at) {
      if (const integer given = index->as_given(tensor.data + elements.offset(0, at));
          !rule.accepts(given)) {
        return rule.refuse(op, given);
      }
    }
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
