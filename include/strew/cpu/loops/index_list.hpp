#pragma once

// An index of any integer type and layout, checked once, and then read a box at a time as
// positions: on an axis of length 5, the indices {3, -1} are the positions {3, 4}. 64-bit indices
// with none to wrap are used where they lie.

#include "strew/cpu/kernels/indexed.hpp"
#include "strew/cpu/loops/staging.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct index_list {
  static constexpr isize chunk = 1024;

  [[nodiscard]] STREW_NOINLINE bool check(const char* op, const index_input<cpu_kernels>& given,
                                          const index_rule& own_rule) {
    reader = given.read;
    rule = own_rule;
    are_positions = given.tensor.item_size == 8;
    has_skips = false;
    constexpr std::int64_t minus_one = -1;
    const bool skips_in_place = are_positions && rule.mode.negatives == negative::skip &&
                                given.as_given(reinterpret_cast<const std::byte*>(&minus_one)) < 0;
    bool is_fine = true;
    for_each_line(given.tensor, [&](const std::byte* first, isize step, isize count) {
      is_fine = is_fine && (skips_in_place ? STREW_KERNEL(none_exceeds)(first, step, count,
                                                                        rule.greatest(), has_skips)
                                           : check_line(first, step, count));
    });
    return is_fine || check_each(op, given);
  }

  /// One that is skipped stays negative.
  bool read(const std::byte* first, isize step, isize count, isize* positions) const {
    return reader(first, step, count, rule.wrap(), rule.greatest(), positions);
  }

  /// Reads the indices that `member` of `box` addresses, and makes it address their positions.
  STREW_NOINLINE const std::byte* stage(plan<3>& box, int member, isize* positions) const {
    const plan<2> pair = redirect_to_buffer(box, member, size_of<isize>);
    STREW_ASSERT(pair.size <= chunk);
    for_each_step(pair, 1, [&](const isize* offsets) {
      read(data + offsets[1], pair.axes[0].steps[1], pair.axes[0].extent,
           positions + offsets[0] / size_of<isize>);
    });
    return reinterpret_cast<const std::byte*>(positions);
  }

  /// A list of positions that a loop has made.
  static index_list of_positions(const isize* positions, isize length, bool has_skips) {
    const auto copy = [](const std::byte* first, isize step, isize count, isize /*wrap*/,
                         isize /*greatest*/, isize* to) {
      for (isize i = 0; i < count; ++i) {
        to[i] = load_element<isize>(first + i * step);
      }
      return true;
    };
    return {reinterpret_cast<const std::byte*>(positions),
            copy,
            {{negative::skip, index_reach::single}, 0, length, 1},
            true,
            has_skips};
  }

  const std::byte* data; // set for the write, as the driver may move the index
  index_kernel reader;
  index_rule rule;
  bool are_positions;
  bool has_skips;

private:
  bool check_line(const std::byte* first, isize step, isize count) {
    are_positions =
        are_positions && STREW_KERNEL(all_are_positions)(first, step, count, rule.greatest());
    isize positions[chunk];
    for (isize done = 0; !are_positions && done < count; done += chunk) {
      const isize part = std::min(chunk, count - done);
      if (!read(first + done * step, step, part, positions)) {
        // The greatest position may stand for an index that is greater still.
        if (rule.mode.negatives != negative::skip ||
            !STREW_KERNEL(none_exceeds)(reinterpret_cast<const std::byte*>(positions), 8, part,
                                        std::min(rule.greatest(), isize_max - 1), has_skips)) {
          return false;
        }
      }
    }
    return true;
  }

  /// Reports the first bad index in row-major order.
  STREW_COLD bool check_each(const char* op, const index_input<cpu_kernels>& index) const {
    const host_tensor& tensor = index.tensor;
    const plan<1> elements(order::logical, {{without_repeats(tensor.axes), tensor.item_size}});
    for (isize at = 0; at < elements.size; ++at) {
      if (const integer given = index.as_given(tensor.data + elements.offset(0, at));
          !rule.accepts(given)) {
        return rule.refuse(op, given);
      }
    }
    return true;
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
