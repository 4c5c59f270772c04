#pragma once

// nonzero counts its tensor as a mask. A kernel then lists the row-major positions of the true
// elements, which become coordinates: in the shape (2, 3), position 4 is (1, 1).

#include "strew/cpu/kernels/nonzero.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/mask_cells.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::same_as<nonzero_job<cpu_kernels>> Job>
class nonzero_loop : public loop {
public:
  explicit nonzero_loop(Job& work)
      : work_(work), mask_(work.x, work.x.axes, false, work.x.item_size + 4) {}

  bool check_data(const char* op, host_scratch& /*scratch*/) {
    return work_.accept_count(op, mask_.count(work_.shape == nullptr));
  }

  void write(const host_tensor& out) {
    if (out.axes.size() == 0) {
      return;
    }
    const mask_cells& cells = mask_.cells();
    const sequence result(out);
    cells.for_each_section([&](const mask_cells::section& part) {
      isize row = part.packed;
      cells.read(part.first, part.first + (part.selected == 0 ? 0 : part.count),
                 [&](const std::byte* mask, isize first, isize count) {
                   row = list(mask, first, count, result, out.item_size, row);
                 });
    });
  }

private:
  static constexpr isize capacity = staging::capacity / size_of<isize>;

  /// Writes the coordinates from row `row` of the result on, and returns the next row.
  isize list(const std::byte* mask, isize first, isize count, const sequence& result,
             isize item_size, isize row) const {
    const isize rank = work_.x.axes.rank;
    const isize most = capacity / rank / (item_size > 8 ? 2 : 1);
    isize positions[capacity + 8];
    staging buffer;
    for (isize done = 0; done < count; done += most) {
      const isize found =
          work_.kernel(mask + done, std::min(most, count - done), first + done, positions);
      auto* rows = reinterpret_cast<std::byte*>(positions);
      if (found > 0 && rank > 1) {
        rows = item_size == 8 ? result.place_for(row * rank, found * rank, buffer.bytes)
                              : buffer.bytes;
        using unraveller = void (*)(const layout&, const isize*, isize, std::byte*);
        static constexpr unraveller by_rank[] = {unravel<2>, unravel<3>, unravel<4>, unravel<0>};
        by_rank[std::min<isize>(rank, 5) - 2](work_.x.axes, positions, found, rows);
      }
      if (found > 0 && item_size != 8) {
        std::byte* other = rank > 1 ? reinterpret_cast<std::byte*>(positions) : buffer.bytes;
        for (isize i = 0; i < found * rank; ++i) {
          store_index(other + i * item_size, load_element<isize>(rows + i * 8), item_size);
        }
        rows = other;
      }
      if (found > 0 && (rows == buffer.bytes || rows == reinterpret_cast<std::byte*>(positions))) {
        result.exchange(row * rank, found * rank, rows, false);
      }
      row += found;
    }
    return row;
  }

  /// Adds each position's distance from the first to the coordinates of that one. The distance is
  /// below `capacity`, so a product can stand in for each division, and nothing branches. `Rank` is
  /// 0 if only the layout knows it.
  template <int Rank>
  static void unravel(const layout& shape, const isize* positions, isize count, std::byte* rows) {
    const int rank = Rank != 0 ? Rank : shape.rank;
    const isize first = positions[0];
    // An axis that is longer than any distance carries as if it were its last `capacity` places.
    isize start[max_rank];
    isize bias[max_rank];
    isize extent[max_rank];
    isize inverse[max_rank];
    for (isize a = rank - 1, rest = first; a >= 0; rest /= extent[a--]) {
      extent[a] = shape.shape[a];
      start[a] = rest % extent[a];
      const isize reach = std::min(extent[a], capacity);
      bias[a] = std::max<isize>(start[a] - (extent[a] - reach), 0);
      inverse[a] = (isize{1} << 32) / reach + 1;
    }
    for (isize i = 0; i < count; ++i, rows += rank * size_of<isize>) {
      isize distance = positions[i] - first;
      STREW_UNROLL(3)
      for (int a = rank - 1; a > 0; --a) {
        const isize carry = (distance + bias[a]) * inverse[a] >> 32;
        store_element(rows + a * size_of<isize>,
                      unvectorised(start[a] + distance - carry * extent[a]));
        distance = carry;
      }
      store_element(rows, start[0] + distance);
    }
  }

  Job& work_;
  counted_mask mask_;
};

template <std::same_as<nonzero_job<cpu_kernels>> Job>
nonzero_loop<Job> loop_for(Job& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
