// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".

// A backend may overload these two, if it is faster to give `high` in another order of the lanes.
// `crossed` turns either order into the other.

template <class V>
STREW_INLINE STREW_ANYWHERE void multiply_crossed(V a, V b, V& high, V& low) {
  multiply_wide(a, b, high, low);
}

template <class V>
STREW_INLINE STREW_ANYWHERE V crossed(V words) {
  return words;
}

/// One counter in each lane, which ten rounds turn into four random words. `c1` and `c3` are
/// crossed, and so meet the high halves of the products in their order. Each round swaps the two
/// orders, so an even number restores them.
struct philox_lanes {
  using words = vec<std::uint32_t>;

  STREW_INLINE STREW_ANYWHERE void round(words key0, words key1) {
    words high0;
    words low0;
    words high2;
    words low2;
    multiply_crossed(c0, splat<std::uint32_t>(0xD2511F53), high0, low0);
    multiply_crossed(c2, splat<std::uint32_t>(0xCD9E8D57), high2, low2);
    c0 = high2 ^ (c1 ^ key0);
    c1 = low2;
    c2 = high0 ^ (c3 ^ key1);
    c3 = low0;
  }

  /// Stores the words of the counters from `number` on, among groups.
  STREW_INLINE void store_to(std::uint32_t* groups, isize number) const {
    std::uint32_t* first = groups + number + 3 * (number & -group_counters);
    store(first, c0);
    store(first + group_counters, crossed(c1));
    store(first + 2 * group_counters, c2);
    store(first + 3 * group_counters, crossed(c3));
  }

  words c0, c1, c2, c3;
};

/// The random words of one seed and stream.
class philox_source {
public:
  STREW_ANYWHERE philox_source(std::uint64_t seed, std::uint32_t stream) : stream_(stream) {
    STREW_UNROLL(full_unroll)
    for (std::uint32_t r = 0; r < rounds; ++r) {
      keys_[r][0] = static_cast<std::uint32_t>(seed) + r * 0x9E3779B9U;
      keys_[r][1] = static_cast<std::uint32_t>(seed >> 32) + r * 0xBB67AE85U;
    }
  }

  /// Writes `count` groups of words, whose counters must share their high half.
  STREW_NOINLINE void fill(domain use, std::uint64_t first_group, isize count,
                           std::uint32_t* words) const {
    const philox_source self = *this; // so that no store seems to change the keys
    self.finish_all(count * group_counters, neighbours(use, first_group), words);
  }

  /// The same for a multiple of 4 groups, as `consume(words, first, count)` for a few words at a
  /// time. Its stores then overlap with the next multiplications.
  STREW_INLINE void feed(domain use, std::uint64_t first_group, isize count,
                         const auto& consume) const {
    constexpr isize at_once = most_chains * lanes<std::uint32_t>;
    const philox_source self = *this;
    const counter_run counters = neighbours(use, first_group);
    for (isize done = 0; done < count * group_counters; done += at_once) {
      alignas(64) std::uint32_t words[4 * at_once];
      self.finish<most_chains, 2>(done, counters, words, 0);
      consume(words, 4 * done, 4 * at_once);
    }
  }

  /// One group, of which only a vector's worth of counters is needed: those from column `first` on,
  /// and round the end. The other columns get copies.
  STREW_NOINLINE void fill_columns(domain use, std::uint64_t group, std::uint32_t first,
                                   std::uint32_t* words) const {
    constexpr auto width = static_cast<std::uint32_t>(lanes<std::uint32_t>);
    const std::uint64_t counter = group * group_counters;
    const vec<std::uint32_t> columns =
        (((load<std::uint32_t>(ramp()) - first) & (width - 1)) + first) & 15U;
    philox_lanes one{columns + static_cast<std::uint32_t>(counter),
                     splat(static_cast<std::uint32_t>(counter >> 32)), splat(stream_),
                     splat(static_cast<std::uint32_t>(use))};
    STREW_UNROLL(full_unroll)
    for (const auto& key : keys_) {
      one.round(splat(key[0]), splat(key[1]));
    }
    STREW_UNROLL(4)
    for (isize column = 0; column < group_counters; column += width) {
      one.store_to(words, column);
    }
  }

  /// The same as `fill` for any counters, given as their halves. `count` is of counters, and is
  /// rounded up to a vector. Unless they are `Many`, less code serves.
  template <bool Many = true>
  STREW_NOINLINE void fill_scattered(domain use, const std::uint32_t* low,
                                     const std::uint32_t* high, isize count,
                                     std::uint32_t* words) const {
    finish_all<Many>(count, counter_list{low, high, stream_, static_cast<std::uint32_t>(use)},
                     words);
  }

  STREW_INLINE STREW_ANYWHERE one_lane::philox_lanes words_of(domain use,
                                                              std::uint64_t counter) const {
    return words_of({static_cast<std::uint32_t>(counter), static_cast<std::uint32_t>(counter >> 32),
                     stream_, static_cast<std::uint32_t>(use)});
  }

  STREW_INLINE STREW_ANYWHERE one_lane::philox_lanes words_of(one_lane::philox_lanes one) const {
    STREW_UNROLL(full_unroll)
    for (const auto& key : keys_) {
      one.round(key[0], key[1]);
    }
    return one;
  }

  /// Words 1 and 0 of one counter, for the rare element that needs more bits.
  STREW_NOINLINE STREW_ANYWHERE std::uint64_t extra(domain use, std::uint64_t counter) const {
    const one_lane::philox_lanes one = words_of(use, counter);
    return std::uint64_t{one.c1} << 32 | one.c0;
  }

private:
  static constexpr std::uint32_t rounds = 10;
  /// Vectors at a time: one alone would wait on its multiplications.
  static constexpr isize most_chains = is_vector ? 4 : 2;

  STREW_INLINE static const std::uint32_t* ramp() {
    static constexpr std::uint32_t columns[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    return columns;
  }

  /// With one high half for all counters, part of two rounds is done only once.
  struct counter_run {
    STREW_INLINE philox_lanes at(isize number) const {
      return {first.c0 + static_cast<std::uint32_t>(number), first.c1, first.c2, first.c3};
    }

    philox_lanes first;
  };

  struct counter_list {
    STREW_INLINE philox_lanes at(isize number) const {
      return {load<std::uint32_t>(low + number), crossed(load<std::uint32_t>(high + number)),
              splat(stream), splat(use)};
    }

    const std::uint32_t* low;
    const std::uint32_t* high;
    std::uint32_t stream;
    std::uint32_t use;
  };

  STREW_INLINE counter_run neighbours(domain use, std::uint64_t group) const {
    const std::uint64_t counter = group * group_counters;
    return {{load<std::uint32_t>(ramp()) + static_cast<std::uint32_t>(counter),
             splat(static_cast<std::uint32_t>(counter >> 32)), splat(stream_),
             splat(static_cast<std::uint32_t>(use))}};
  }

  template <bool Many = true>
  STREW_INLINE void finish_all(isize count, const auto& counters, std::uint32_t* words) const {
    constexpr isize width = lanes<std::uint32_t>;
    isize done = 0;
    for (; Many && done + most_chains * width <= count; done += most_chains * width) {
      finish<most_chains, 2>(done, counters, words, done);
    }
    for (; (is_vector || !Many) && done < count; done += width) {
      finish<1, 0>(done, counters, words, done);
    }
  }

  /// The `Peeled` first rounds stand outside the loop, for what the counters share to be hoisted.
  template <isize Chains, std::uint32_t Peeled>
  STREW_INLINE void finish(isize first, const auto& counters, std::uint32_t* words,
                           isize place) const {
    philox_lanes chains[Chains];
    // With 16 registers, these wait in memory. A compiler would spill the words that cannot wait.
    vec<std::uint32_t> lows[Chains][2];
    STREW_UNROLL(4)
    for (isize c = 0; c < Chains; ++c) {
      chains[c] = counters.at(first + c * lanes<std::uint32_t>);
      STREW_UNROLL(2)
      for (std::uint32_t r = 0; r != Peeled; ++r) {
        chains[c].round(splat(keys_[r][0]), splat(keys_[r][1]));
      }
      lows[c][0] = chains[c].c1;
      lows[c][1] = chains[c].c3;
    }
    STREW_UNROLL(1)
    for (std::uint32_t r = Peeled; r < rounds; ++r) {
      if constexpr (Chains > 1 && lanes<std::uint32_t> == 8) {
        keep_in_memory(lows);
      }
      STREW_UNROLL(4)
      for (isize c = 0; c < Chains; ++c) {
        philox_lanes next{chains[c].c0, lows[c][0], chains[c].c2, lows[c][1]};
        next.round(splat(keys_[r][0]), splat(keys_[r][1]));
        chains[c] = next;
        lows[c][0] = next.c1;
        lows[c][1] = next.c3;
      }
    }
    if constexpr (Chains > 1 && lanes<std::uint32_t> == 8) {
      keep_in_memory(lows);
    }
    STREW_UNROLL(4)
    for (isize c = 0; c < Chains; ++c) {
      philox_lanes{chains[c].c0, lows[c][0], chains[c].c2, lows[c][1]}.store_to(
          words, place + c * lanes<std::uint32_t>);
    }
  }

  std::uint32_t keys_[rounds][2];
  std::uint32_t stream_;
};
