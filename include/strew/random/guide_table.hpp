#pragma once

// A shortcut for many draws from one row, with the answers of its tree. The categories are listed
// in the tree's order, each with the end of its part of [0, 2^32). A guide leads from the top bits
// of a random word to a place just before its category, after Chen and Asau, "On generating random
// variates from an empirical distribution".
//
// The tree's rounding moves an end by far less than 1 in 2^32. So a word that is 2 or more from
// both ends has the tree's answer, and any other is left to the tree.

#include "strew/random/weight_tree.hpp"

#include <algorithm>
#include <bit>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class guide_table {
public:
  static constexpr isize bytes_per_weight = 16;

  /// Building it takes about as long as one walk of the tree for each 16 weights.
  static bool pays_for(isize length, isize draws) {
    return draws >= 64 && draws >= length / 16 && length <= 1 << 28;
  }

  template <class Weight>
  guide_table(const weight_tree<Weight>& tree, std::byte* memory)
      : entries_(reinterpret_cast<entry*>(memory)) {
    std::uint32_t count = 0;
    tree.for_each_end([&](isize category, double end) {
      const auto scaled = static_cast<std::uint32_t>(std::min(end * 0x1p32, 0x1p32 - 1));
      entries_[count] = {scaled, static_cast<std::uint32_t>(category)};
      count += scaled > (count == 0 ? 0 : entries_[count - 1].end) ? 1 : 0;
    });
    entries_[count - 1].end = UINT32_MAX;

    // Slot s holds how many entries end before it.
    const std::uint32_t slots = std::bit_ceil(std::max(count, 2U));
    shift_ = 32 - std::countr_zero(slots);
    guide_ = reinterpret_cast<std::uint32_t*>(entries_ + tree.shape.length);
    std::fill_n(guide_, slots, 0U);
    for (std::uint32_t k = 0; k < count; ++k) {
      if (const std::uint32_t next = (entries_[k].end >> shift_) + 1; next < slots) {
        guide_[next] = k + 1;
      }
    }
    for (std::uint32_t slot = 1; slot < slots; ++slot) {
      guide_[slot] = std::max(guide_[slot], guide_[slot - 1]);
    }
  }

  // A draw has three steps, so that a batch can fetch the memory of each ahead.

  void fetch(std::uint32_t word) const { __builtin_prefetch(guide_ + (word >> shift_)); }

  std::uint32_t start(std::uint32_t word) const {
    const std::uint32_t place = guide_[word >> shift_];
    __builtin_prefetch(entries_ + place);
    return place;
  }

  /// The category, or -1 if the word is too near an end.
  isize finish(std::uint32_t word, std::uint32_t place) const {
    place += entries_[place].end < word ? 1 : 0;
    while (entries_[place].end < word) {
      ++place;
    }
    const std::uint32_t begin = place == 0 ? 0 : entries_[place - 1].end;
    return word - begin >= 2 && entries_[place].end - word >= 2 ? isize{entries_[place].category}
                                                                : -1;
  }

private:
  struct entry {
    std::uint32_t end;
    std::uint32_t category;
  };

  entry* entries_;
  std::uint32_t* guide_;
  int shift_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
