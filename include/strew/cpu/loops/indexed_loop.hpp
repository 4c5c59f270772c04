#pragma once

// The loop of the index ops. A write splits the slices among threads and never the list, so that
// with the index {2, 0, 2} the last 2 wins everywhere. A gather writes each slice once, so it may
// split the list instead.

#include "strew/cpu/loops/index_list.hpp"
#include "strew/cpu/loops/slice_pairs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class indexed_loop : public loop {
public:
  explicit indexed_loop(const indexed_job& work) : work_(work), indices_(work.index, work.length) {}

  bool check_data(const char* op) { return indices_.check(op, work_.axis); }

  STREW_NOINLINE void write(const operand& out) {
    const slice_pairs pairs(work_, out);
    const isize slice_size = pairs.slice.size;
    const split by_slices = pairs.split_slices();
    if (work_.move == indexed_move::gather && slice_size > 0 &&
        (by_slices.count() == 1 || pairs.slice.axes[0].extent == slice_size)) {
      split(indices_.size(), slice_size * out.item_size)
          .run([&](isize /*task*/, isize begin, isize end) {
            move(pairs, out.data, {begin, end}, {0, slice_size});
          });
    } else {
      by_slices.run([&](isize /*task*/, isize begin, isize end) {
        move(pairs, out.data, {0, indices_.size()}, {begin, end});
      });
    }
  }

private:
  struct range {
    isize begin;
    isize end;
  };

  /// Moves these `elements` of each slice that these `entries` of the list name.
  STREW_NOINLINE void move(const slice_pairs& pairs, std::byte* out, range entries,
                           range elements) const {
    const auto kernel = work_.kernel.as<indexed_kernel>();
    const bool gathers = work_.move == indexed_move::gather;
    isize buffer[index_list::chunk];
    for (isize first = entries.begin; first < entries.end; first += index_list::chunk) {
      loop_axis listed = pairs.listed;
      listed.extent = std::min(index_list::chunk, entries.end - first);
      const std::byte* positions = indices_.read(first, listed.extent, buffer);
      std::byte* dst = out + (gathers ? first * listed.dst_step : 0);
      const std::byte* src = work_.other.data + (gathers ? 0 : first * listed.src_step);
      walk(pairs.slice, elements.begin, elements.end,
           [&](const patch<2>& part) { kernel({block_at(dst, src, part), listed, positions}); });
    }
  }

  const indexed_job& work_;
  index_list indices_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
