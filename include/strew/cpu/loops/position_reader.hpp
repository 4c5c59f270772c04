#pragma once

// Turns the indices of a box into one position for each of its entries, which are the steps of the
// loops along which an index changes. Several indices join into one: in a matrix with rows of 10,
// (2, 3) is position 23. A negative position is skipped.
//
// The members of a box are the destination, the source, and the index or the entries' codes.

#include "strew/cpu/loops/entry_map.hpp"
#include "strew/cpu/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline bool has_entries(const plan_axis<3>& axis) { return axis.steps[2] != 0; }

struct position_reader {
  /// `weights` has the bytes that each index moves by. Takes their common factor out.
  void find_unit() {
    const isize* scales = weights;
    unit = scales[count - 1];
    for (int k = 0; k < count - 1; ++k) {
      unit = unit != 0 && scales[k] % unit == 0 ? unit : 1;
    }
    for (int k = 0; k < count; ++k) {
      weights[k] = count == 1 ? 1 : scales[k] / unit;
    }
  }

  /// Whether kernels can take the index as it lies.
  bool is_in_place() const { return map == nullptr && lists[0].are_positions && last == isize_max; }

  bool has_skips() const {
    return last != isize_max ||
           std::any_of(lists, lists + count, [](const index_list& list) { return list.has_skips; });
  }

  /// A position p stands for (`lowest()` + p) `unit` bytes, and is below `limit()`.
  isize lowest() const {
    isize sum = 0;
    for (int k = 0; k < count; ++k) {
      sum += std::min<isize>(weights[k], 0) * (lists[k].rule.length - 1);
    }
    return sum;
  }

  isize limit() const {
    isize highest = 0;
    for (int k = 0; k < count; ++k) {
      highest += magnitude(weights[k]) * (lists[k].rule.length - 1);
    }
    return highest + 1;
  }

  /// The most steps that a box of `nest` can have, for its entries to fit a buffer.
  isize box_size(const plan<3>& nest) const {
    const bool stages_parts =
        map != nullptr && !std::all_of(lists, lists + count,
                                       [](const index_list& list) { return list.are_positions; });
    const isize most = stages_parts ? part_chunk : index_list::chunk;
    isize entries = 1;
    isize steps = 1;
    for (int a = 0; !is_in_place() && a < nest.rank; steps *= nest.axes[a++].extent) {
      if (has_entries(nest.axes[a])) {
        if (entries * nest.axes[a].extent > most) {
          return steps * (most / entries);
        }
        entries *= nest.axes[a].extent;
      }
    }
    return isize_max;
  }

  /// Returns the positions, which the third member of `box` then addresses.
  STREW_NOINLINE const std::byte* read(plan<3>& box, isize* buffer) const {
    if (is_in_place()) {
      return lists[0].data;
    }
    isize entries = last != isize_max ? 1 : 0; // that a thread may not own
    for (int a = 0; entries != 0 && a < box.rank; ++a) {
      entries *= has_entries(box.axes[a]) ? box.axes[a].extent : 1;
    }
    if (map == nullptr) {
      lists[0].stage(box, 2, buffer);
    } else {
      join(redirect_to_buffer(box, 2, size_of<isize>), buffer);
    }
    for (isize i = 0; i < entries; ++i) {
      const auto outside =
          static_cast<word>(buffer[i]) - static_cast<word>(first) > static_cast<word>(last - first);
      buffer[i] |= -isize{outside};
    }
    return reinterpret_cast<const std::byte*>(buffer);
  }

  int count;
  const index_list* lists;
  /// Null for a single index that is not circular.
  const entry_map* map;
  isize unit;
  isize weights[max_rank];

  // Only positions from `first` to `last` are kept, if a thread owns those.
  isize first = 0;
  isize last = isize_max;

private:
  using word = std::uint64_t; // as a skipped index may be any number

  /// For each of the two indices that `join` stages, so that an op stays within 64 KiB of stack.
  static constexpr isize part_chunk = index_list::chunk / 2;

  /// Makes `member` of `nest` address index `k`, for entries with these codes.
  void follow_index(int k, const plan<2>& codes, plan<3>& nest, int member) const {
    nest.origins[member] = map->offset(k, codes.origins[1]);
    for (int a = 0; a < codes.rank; ++a) {
      nest.axes[a].steps[member] = map->offset(k, codes.axes[a].steps[1]);
    }
  }

  STREW_NOINLINE const std::byte* positions_of(int k, const plan<2>& codes, plan<3>& nest,
                                               int member, isize* buffer) const {
    follow_index(k, codes, nest, member);
    return lists[k].are_positions ? lists[k].data : lists[k].stage(nest, member, buffer);
  }

  /// Adds up the indices, two at a time. `codes` pairs the places in `out` with the entries' codes.
  STREW_NOINLINE void join(const plan<2>& codes, isize* out) const {
    isize buffers[2][part_chunk];
    plan<3> nest;
    nest.restart_at({0, 0, 0});
    for (int a = 0; a < codes.rank; ++a) {
      nest.push({codes.axes[a].extent, {codes.axes[a].steps[0], 0, 0}});
    }
    auto* to = reinterpret_cast<std::byte*>(out);
    const std::byte* left = positions_of(0, codes, nest, 1, buffers[0]);
    if (count == 1) {
      follow_index(1, codes, nest, 2);
      return turn_circle(nest, to, left);
    }
    for (int k = 1; k < count; ++k, left = to) {
      const std::byte* right = positions_of(k, codes, nest, 2, buffers[1]);
      add_pairs(nest, to, left, right, k == 1 ? -lowest() : 0, k == 1 ? weights[0] : 1, weights[k]);
      nest.origins[1] = 0;
      for (int a = 0; a < nest.rank; ++a) {
        nest.axes[a].steps[1] = nest.axes[a].steps[0];
      }
    }
  }

  /// The third member's offset is the place in the window.
  void turn_circle(const plan<3>& nest, std::byte* to, const std::byte* starts) const {
    const isize length = lists[0].rule.length;
    for_each_step(nest, 0, [&](const isize* offsets) {
      const auto start = load_element<isize>(starts + offsets[1]);
      store_element(to + offsets[0], start < 0 ? start : (start % length + offsets[2]) % length);
    });
  }

  /// Positions may be worked out in any order, so the longest loop is the inner one.
  void add_pairs(plan<3> nest, std::byte* to, const std::byte* left, const std::byte* right,
                 isize base, isize left_weight, isize right_weight) const {
    put_longest_first(nest);
    const guided_axis line = guided_axis_of(nest, 0);
    const auto along = [&](const isize* offsets, auto sum) {
      std::byte* next = to + offsets[0];
      const std::byte* one = left + offsets[1];
      const std::byte* other = right + offsets[2];
      STREW_UNROLL(4)
      for (isize i = 0; i < line.extent; ++i) {
        store_element(next + i * line.dst_step,
                      sum(load_element<word>(one + i * line.src_step),
                          load_element<word>(other + i * line.guide_step)));
      }
    };
    const bool is_plain = base == 0 && right_weight == 1 && !has_skips();
    for_each_step(nest, 1, [&](const isize* offsets) {
      if (is_plain) {
        along(offsets, [=](word a, word b) { return a * static_cast<word>(left_weight) + b; });
      } else {
        along(offsets, [=](word a, word b) {
          return (static_cast<word>(base) + a * static_cast<word>(left_weight) +
                  b * static_cast<word>(right_weight)) |
                 ((a | b) >> 63 << 63);
        });
      }
    });
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
