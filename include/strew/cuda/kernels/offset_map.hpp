#pragma once

// A thread finds its place in a plan's loops from its number alone. Division is slow on a GPU, so
// each extent comes with the multiplier that replaces it.

#include "strew/plan/plan.hpp"
#include "strew/platform/device_code.hpp"

#include <algorithm>
#include <bit>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// How many bits the numbers up to `greatest` take.
inline int bits_for(isize greatest) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(greatest)));
}

/// After Granlund and Montgomery, "Division by invariant integers using multiplication".
class divider {
public:
  divider() = default;

  explicit divider(isize by) : by_(static_cast<std::uint64_t>(by)), shift_(bits_for(by - 1)) {
    STREW_ASSERT(by > 0);
    fraction_ = static_cast<std::uint64_t>((((uint128{1} << shift_) - by_) << 64) / by_);
  }

  /// Divides `number`, and returns the remainder. It and the divisor are below half of `Word`'s
  /// range.
  template <class Word>
  STREW_ANYWHERE Word take_remainder(Word& number) const {
    constexpr int bits = 8 * sizeof(Word);
    using wider = std::conditional_t<bits == 32, std::uint64_t, uint128>;
    const Word multiplier = static_cast<Word>(fraction_ >> (64 - bits)) + 1;
    const Word whole = number;
    number = (static_cast<Word>(wider{whole} * multiplier >> bits) + whole) >> shift_;
    return whole - number * static_cast<Word>(by_);
  }

private:
  std::uint64_t by_ = 1;
  std::uint64_t fraction_ = 0;
  int shift_ = 0;
};

template <int N>
struct offsets {
  isize of[N];
};

/// The byte offsets of N tensors at each step of a plan's loops, from loop `first` outwards.
template <int N>
class offset_map {
public:
  offset_map() = default;

  explicit offset_map(const plan<N>& nest, int first = 0) {
    isize total = 1;
    for (int m = 0; m < N; ++m) {
      origin_.of[m] = nest.origins[m];
    }
    for (int a = first; a < nest.rank; ++a) {
      if (const isize extent = nest.axes[a].extent; extent > 1) {
        total *= extent;
        axes_[rank_].extent = divider(extent);
        std::copy_n(nest.axes[a].steps, N, axes_[rank_++].steps);
      }
    }
    is_narrow_ = total <= INT32_MAX;
    is_plane_ = is_narrow_ && rank_ == 2;
  }

  STREW_ANYWHERE offsets<N> at(isize step) const {
    offsets<N> result = origin_;
    if (is_line()) {
      advance(result, 0, step);
      return result;
    }
    if (is_plane_) {
      auto row = static_cast<std::uint32_t>(step);
      advance(result, 0, axes_[0].extent.take_remainder(row));
      advance(result, 1, row);
      return result;
    }
    return is_narrow_ ? find(static_cast<std::uint32_t>(step))
                      : find(static_cast<std::uint64_t>(step));
  }

  STREW_ANYWHERE const offsets<N>& origin() const { return origin_; }

  /// Whether each tensor has one step throughout. `step()` is the first one's.
  STREW_ANYWHERE bool is_line() const { return rank_ <= 1; }
  STREW_ANYWHERE isize step() const { return axes_[0].steps[0]; }

private:
  STREW_ANYWHERE void advance(offsets<N>& place, int a, isize steps) const {
    for (int m = 0; m < N; ++m) {
      place.of[m] += steps * axes_[a].steps[m];
    }
  }

  template <class Word>
  STREW_ANYWHERE offsets<N> find(Word rest) const {
    offsets<N> result = origin_;
    STREW_KEEP_LOOP
    for (int a = 0; a < rank_; ++a) {
      const Word index = a + 1 == rank_ ? rest : axes_[a].extent.take_remainder(rest);
      advance(result, a, static_cast<isize>(index));
    }
    return result;
  }

  struct axis {
    divider extent;
    isize steps[N];
  };

  int rank_ = 0;
  bool is_narrow_ = true;
  bool is_plane_ = false; // two loops, which are common enough to do without a loop
  offsets<N> origin_ = {};
  axis axes_[max_rank] = {};
};

/// The elements of one tensor, in logical order.
inline offset_map<1> element_map(const layout& axes, isize item_size) {
  return offset_map<1>(plan<1>(order::logical, {{axes, item_size}}));
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
