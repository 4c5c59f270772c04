#pragma once

// nonzero counts its tensor as a mask. A kernel then lists the row-major positions of the true
// elements, which become coordinates: in the shape (2, 3), position 4 is (1, 1).

#include "strew/cpu/loops/mask_cells.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::same_as<nonzero_job> Job>
class nonzero_loop : public loop {
public:
  explicit nonzero_loop(Job& work) : work_(work) {}

  bool check_data(const char* op) {
    const input& x = work_.x;
    const isize distinct = distinct_size(x.axes);
    if (distinct != x.axes.size()) { // a refusal must not wait for each repeat to be counted
      return work_.accept_count(op, mask_cells(x, without_repeats(x.axes), 1, x.item_size).count() *
                                        (x.axes.size() / distinct));
    }
    counted_at_ = x.data;
    return work_.accept_count(op, mask_.count());
  }

  void write(const operand& out) {
    if (out.axes.size() == 0) {
      return;
    }
    if (counted_at_ != work_.x.data) {
      mask_ = whole_mask();
      mask_.count();
    }
    const sequence result(out);
    mask_.for_each_section([&](const mask_cells::section& part) {
      isize listed = part.listed;
      mask_.read(part.first, part.first + (part.selected == 0 ? 0 : part.count),
                 [&](const std::byte* mask, isize first, isize count) {
                   listed = list(mask, first, count, result, listed);
                 });
    });
  }

private:
  mask_cells whole_mask() const { return {work_.x, work_.x.axes, 1, work_.x.item_size + 4}; }

  /// Writes the coordinates from row `listed` of the result on, and returns the next row.
  isize list(const std::byte* mask, isize first, isize count, const sequence& result,
             isize listed) const {
    constexpr isize capacity = 2048;
    const isize rank = work_.x.axes.rank;
    const isize most = capacity / rank;
    isize positions[capacity + 8];
    staging buffer;
    for (isize done = 0; done < count; done += most) {
      const isize found = work_.kernel.template as<listing_kernel>()(
          mask + done, std::min(most, count - done), first + done, positions);
      if (found > 0 && rank == 1) {
        result.exchange(listed, found, reinterpret_cast<std::byte*>(positions), false);
      } else if (found > 0) {
        std::byte* rows = result.place_for(listed * rank, found * rank, buffer.bytes);
        if (rank == 2) {
          unravel<2>(positions, found, rows);
        } else {
          rank == 3 ? unravel<3>(positions, found, rows) : unravel<0>(positions, found, rows);
        }
        result.commit(listed * rank, found * rank, rows, buffer.bytes);
      }
      listed += found;
    }
    return listed;
  }

  /// `Rank` is 0 if only the layout knows it.
  template <int Rank>
  void unravel(const isize* positions, isize count, std::byte* rows) const {
    const layout& shape = work_.x.axes;
    const int last = (Rank != 0 ? Rank : shape.rank) - 1;
    const isize length = shape.shape[last];
    isize outer[max_rank] = {};
    isize line_start = 0;
    for (isize i = 0; i < count; ++i) {
      if (const isize beyond = positions[i] - line_start; beyond >= length) {
        isize carry = beyond - length < length ? 1 : beyond / length;
        line_start += carry * length;
        for (int a = last - 1; a >= 0; --a) {
          outer[a] += carry;
          carry = outer[a] < shape.shape[a] ? 0 : outer[a] / shape.shape[a];
          outer[a] -= carry * shape.shape[a];
        }
      }
      for (int a = 0; a < last; ++a, rows += size_of<isize>) {
        store_element(rows, unvectorised(outer[a]));
      }
      store_element(rows, positions[i] - line_start);
      rows += size_of<isize>;
    }
  }

  Job& work_;
  mask_cells mask_ = whole_mask();
  const std::byte* counted_at_ = nullptr;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
