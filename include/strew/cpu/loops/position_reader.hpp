#pragma once

// Turns the indices of a box into one position for each of its entries, which are the steps of the
// loops along which an index changes. With several indices, a position is a distance in bytes: in a
// matrix with rows of 40, (2, 3) is 2 * 40 + 3 * 4. A negative position is skipped.

#include "strew/cpu/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The members of these plans are the destination, the source and each index. With room for
/// several, the last may be a circular window's ramp.
template <int Most>
using indexed_plan = plan<2 + Most>;

template <int Most>
struct position_reader {
  using axis = plan_axis<2 + Most>;

  bool varies_along(const axis& loop) const {
    bool varies = false;
    for (int m = 2; m < 2 + Most; ++m) {
      varies |= loop.steps[m] != 0;
    }
    return varies;
  }

  /// Whether kernels can take the index as it lies.
  bool is_in_place() const { return count == 1 && lists[0].are_positions && last == isize_max; }

  bool has_skips() const {
    bool skips = last != isize_max;
    for (int k = 0; k < count; ++k) {
      skips |= lists[k].has_skips;
    }
    return skips;
  }

  /// A position p stands for `origin()` + p `scale()` bytes, and is below `limit()`.
  isize scale() const { return count == 1 ? scales[0] : 1; }

  isize origin() const {
    isize lowest = 0;
    for (int k = 0; count > 1 && k < count; ++k) {
      lowest += std::min<isize>(scales[k], 0) * (lists[k].rule.length - 1);
    }
    return lowest;
  }

  isize limit() const {
    isize highest = 0;
    for (int k = 0; k < count; ++k) {
      highest += (count == 1 ? 1 : magnitude(scales[k])) * (lists[k].rule.length - 1);
    }
    return highest + 1;
  }

  /// The most steps that a box of `loops` can have, for its entries to fit a buffer.
  isize box_size(const indexed_plan<Most>& loops) const {
    isize entries = 1;
    isize steps = 1;
    for (int a = 0; a < loops.rank; steps *= loops.axes[a++].extent) {
      if (varies_along(loops.axes[a])) {
        if (entries * loops.axes[a].extent > index_list::chunk) {
          return steps * (index_list::chunk / entries);
        }
        entries *= loops.axes[a].extent;
      }
    }
    return isize_max;
  }

  /// Fills `positions`, and makes the third member of `box` address them.
  STREW_NOINLINE void read(indexed_plan<Most>& box, isize* positions) const {
    indexed_plan<Most> entries;
    entries.restart_at(box.origins);
    for (int a = 0; a < box.rank; ++a) {
      if (axis& loop = box.axes[a]; varies_along(loop)) {
        const isize step = entries.size * size_of<isize>;
        entries.push(loop);
        loop.steps[2] = step;
      }
    }
    box.origins[2] = 0;
    for_each_step(entries, 1, [&](const isize* offsets) {
      read_line(offsets, entries.axes[0], positions);
      positions += entries.axes[0].extent;
    });
  }

  STREW_NOINLINE void read_line(const isize* offsets, const axis& line, isize* positions) const {
    const isize length = line.extent;
    if (Most > 1 && count > 1) {
      join(offsets, line, positions);
    } else {
      lists[0].read(data[0] + offsets[2], line.steps[2], length, positions);
    }
    if (const index_rule& rule = lists[0].rule; Most > 1 && rule.mode == index_mode::circular) {
      for (isize i = 0; i < length; ++i) {
        positions[i] = (positions[i] % rule.length + offsets[1 + Most] + i * line.steps[1 + Most]) %
                       rule.length;
      }
    }
    for (isize i = 0; last != isize_max && i < length; ++i) {
      const auto outside =
          static_cast<std::uint64_t>(positions[i]) - static_cast<std::uint64_t>(first) >
          static_cast<std::uint64_t>(last - first);
      positions[i] |= -isize{outside};
    }
  }

  int count;
  index_list lists[Most];
  const std::byte* data[Most];
  isize scales[Most];
  // Only positions from `first` to `last` are kept, if a thread owns those.
  isize first = 0;
  isize last = isize_max;

private:
  /// Positions that lie `step` bytes apart, and what each one moves by.
  struct scaled_line {
    const std::byte* first;
    isize step;
    std::uint64_t scale;
  };

  scaled_line line_of_index(int k, const isize* offsets, const axis& line, isize* buffer) const {
    const scaled_line given{data[k] + offsets[2 + k], line.steps[2 + k],
                            static_cast<std::uint64_t>(scales[k])};
    if (lists[k].are_positions) {
      return given;
    }
    lists[k].read(given.first, given.step, line.extent, buffer);
    return {reinterpret_cast<const std::byte*>(buffer), size_of<isize>, given.scale};
  }

  /// Adds up the indices, two at a time. Unsigned, as a skipped one may be any number.
  void join(const isize* offsets, const axis& line, isize* positions) const {
    using word = std::uint64_t;
    constexpr word sign = word{1} << 63;
    const isize length = line.extent;
    isize buffer[index_list::chunk];
    scaled_line left = line_of_index(0, offsets, line, positions);
    auto base = static_cast<word>(-origin());
    for (int k = 1; k < count; ++k, base = 0) {
      scaled_line right = line_of_index(k, offsets, line, buffer);
      STREW_UNROLL(4)
      for (isize i = 0; i < length; ++i, left.first += left.step, right.first += right.step) {
        const auto so_far = load_element<word>(left.first);
        const auto own = load_element<word>(right.first);
        positions[i] = static_cast<isize>((base + so_far * left.scale + own * right.scale) |
                                          ((so_far | own) & sign));
      }
      left = {reinterpret_cast<const std::byte*>(positions), size_of<isize>, 1};
    }
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
