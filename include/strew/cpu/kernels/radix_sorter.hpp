#pragma once

#include "strew/platform/config.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// A stable sort of places in a list, by some bits of their keys. Each word holds both.
class radix_sorter {
public:
  static isize words_for(isize count) { return 2 * count + (digits << digit_bits_for(count)); }

  radix_sorter(std::uint64_t* memory, isize count)
      : items_(memory), spare_(memory + count), starts_(memory + 2 * count), count_(count),
        digit_bits_(digit_bits_for(count)),
        place_bits_(64 - std::countl_zero(static_cast<std::uint64_t>(count))) {}

  int bits_at_once() const {
    return std::min<int>((64 - place_bits_) / digit_bits_, digits) * digit_bits_;
  }

  /// After `sort`, these are the places alone.
  const std::uint64_t* items() const { return items_; }

  STREW_INLINE void set(isize i, std::uint64_t key, std::uint64_t place) const {
    items_[i] = key << place_bits_ | place;
  }

  /// By so many low bits of the keys, or by `bits_at_once()` if those are fewer.
  STREW_NOINLINE void sort(int bits) {
    const isize count = count_;
    const int passes = (std::min(bits, bits_at_once()) - 1) / digit_bits_ + 1;
    const std::uint64_t mask = (std::uint64_t{1} << digit_bits_) - 1;
    std::fill_n(starts_, passes << digit_bits_, 0);
    for (isize i = 0; i < count; ++i) {
      ++starts_[items_[i] >> place_bits_ & mask];
    }
    for (int pass = 0; pass < passes; ++pass, std::swap(items_, spare_)) {
      std::uint64_t* __restrict starts = starts_ + (pass << digit_bits_);
      for (std::uint64_t digit = 0, total = 0; digit <= mask; ++digit) {
        total += std::exchange(starts[digit], total);
      }
      const std::uint64_t* __restrict from = items_;
      std::uint64_t* __restrict to = spare_;
      const int shift = place_bits_ + pass * digit_bits_;
      const int width = digit_bits_;
      const std::uint64_t place = (std::uint64_t{1} << place_bits_) - 1;
      for (isize i = 0; pass + 1 < passes && i < count; ++i) {
        const std::uint64_t rest = from[i] >> shift;
        ++starts[mask + 1 + (rest >> width & mask)];
        to[starts[rest & mask]++] = from[i];
      }
      for (isize i = 0; pass + 1 == passes && i < count; ++i) {
        to[starts[from[i] >> shift & mask]++] = from[i] & place;
      }
    }
  }

private:
  static constexpr isize digits = 4;

  static int digit_bits_for(isize count) { return count < 4096 ? 8 : 11; }

  std::uint64_t* items_;
  std::uint64_t* spare_;
  std::uint64_t* starts_;
  isize count_;
  int digit_bits_;
  int place_bits_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
