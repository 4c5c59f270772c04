#pragma once

// Adds up several indices, two at a time, to one position for each entry.

#include "strew/cpu/loops/entry_map.hpp"
#include "strew/cpu/loops/position_reader.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class index_join {
public:
  static void join(const position_reader& reader, const plan<2>& codes, isize* out) {
    index_join(reader).run(codes, out);
  }

private:
  using word = position_reader::word;

  explicit index_join(const position_reader& reader) : reader_(reader) {}

  /// Makes `member` of `nest` address index `k`, for entries with these codes.
  void follow_index(int k, const plan<2>& codes, plan<3>& nest, int member) const {
    nest.origins[member] = reader_.map->offset(k, codes.origins[1]);
    for (int a = 0; a < codes.rank; ++a) {
      nest.axes[a].steps[member] = reader_.map->offset(k, codes.axes[a].steps[1]);
    }
  }

  STREW_NOINLINE const std::byte* positions_of(int k, const plan<2>& codes, plan<3>& nest,
                                               int member, isize* buffer) const {
    follow_index(k, codes, nest, member);
    return reader_.lists[k].are_positions ? reader_.lists[k].data
                                          : reader_.lists[k].stage(nest, member, buffer);
  }

  STREW_NOINLINE void run(const plan<2>& codes, isize* out) const {
    isize buffers[2][position_reader::part_chunk];
    plan<3> nest;
    nest.restart_at({0, 0, 0});
    for (int a = 0; a < codes.rank; ++a) {
      nest.push({codes.axes[a].extent, {codes.axes[a].steps[0], 0, 0}});
    }
    auto* to = reinterpret_cast<std::byte*>(out);
    const std::byte* left = positions_of(0, codes, nest, 1, buffers[0]);
    if (reader_.count == 1) {
      follow_index(1, codes, nest, 2);
      return turn_circle(nest, to, left);
    }
    for (int k = 1; k < reader_.count; ++k, left = to) {
      const std::byte* right = positions_of(k, codes, nest, 2, buffers[1]);
      add_pairs(nest, to, left, right, k == 1 ? -reader_.lowest() : 0,
                k == 1 ? reader_.weights[0] : 1, reader_.weights[k]);
      nest.origins[1] = 0;
      for (int a = 0; a < nest.rank; ++a) {
        nest.axes[a].steps[1] = nest.axes[a].steps[0];
      }
    }
  }

  /// The third member's offset is the place in the window.
  void turn_circle(const plan<3>& nest, std::byte* to, const std::byte* starts) const {
    const isize length = reader_.lists[0].rule.length;
    for_each_step(nest, 0, [&](const isize* offsets) {
      const auto start = load_element<isize>(starts + offsets[1]);
      const isize place = (start < length ? start : start % length) + offsets[2];
      store_element(to + offsets[0], start < 0 ? start : place - (place < length ? 0 : length));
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
    const bool is_plain = base == 0 && right_weight == 1 && !reader_.has_skips();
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

  const position_reader& reader_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
