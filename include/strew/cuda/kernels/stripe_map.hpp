#pragma once

// For elements that each have an index of their own. A thread takes a few of one row, so that it
// finds its place once, and its loads overlap. Neighbouring threads take neighbouring elements. A
// row of 10 has three stripes:
//
//     a b c a b c a b c a

#include "strew/cuda/kernels/offset_map.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

inline constexpr int stripe_lanes = 4;

template <int N>
struct stripe {
  offsets<N> first;
  int count;
};

template <int N>
class stripe_map {
public:
  /// `nest` must not be empty.
  stripe_map(const plan<N>& nest, int most_lanes) : rows_(nest, 1) {
    const isize columns = nest.axes[0].extent;
    const isize in_row = (columns + most_lanes - 1) / most_lanes;
    by_row_ = divider(in_row);
    threads_ = nest.size / columns * in_row;
    least_count_ = static_cast<int>(columns / in_row);
    longer_ = columns % in_row;
    for (int m = 0; m < N; ++m) {
      column_steps_[m] = nest.axes[0].steps[m];
      lane_steps_[m] = in_row < columns ? in_row * column_steps_[m] : 0;
    }
  }

  STREW_ANYWHERE isize threads() const { return threads_; }

  /// From one element of a stripe to the next, in one of the tensors.
  STREW_ANYWHERE isize step(int member) const { return lane_steps_[member]; }

  STREW_ANYWHERE stripe<N> at(isize thread) const {
    return threads_ <= INT32_MAX ? find(static_cast<std::uint32_t>(thread))
                                 : find(static_cast<std::uint64_t>(thread));
  }

private:
  template <class Word>
  STREW_ANYWHERE stripe<N> find(Word row) const {
    const auto column = static_cast<isize>(by_row_.take_remainder(row));
    offsets<N> first = rows_.at(static_cast<isize>(row));
    for (int m = 0; m < N; ++m) {
      first.of[m] += column * column_steps_[m];
    }
    return {first, least_count_ + (column < longer_ ? 1 : 0)};
  }

  offset_map<N> rows_;
  divider by_row_;
  isize column_steps_[N];
  isize lane_steps_[N];
  isize threads_;
  isize longer_; // stripes of a row that have one element more
  int least_count_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
