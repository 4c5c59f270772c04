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
    // Local, and with one high half for all counters, so that part of two rounds is done only once.
    const philox_source self = *this;
    const std::uint64_t counter = first_group * group_counters;
    const philox_lanes start{load<std::uint32_t>(ramp()) + static_cast<std::uint32_t>(counter),
                             splat(static_cast<std::uint32_t>(counter >> 32)), splat(stream_),
                             splat(static_cast<std::uint32_t>(use))};
    const auto counters_at = [&](isize number, philox_lanes& next) STREW_INLINE_LAMBDA {
      next = start;
      next.c0 += static_cast<std::uint32_t>(number);
    };
    self.finish_all(count * group_counters, counters_at, words);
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
    STREW_UNROLL(2)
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
    const auto counters_at = [&](isize number, philox_lanes& next) STREW_INLINE_LAMBDA {
      next = {load<std::uint32_t>(low + number), crossed(load<std::uint32_t>(high + number)),
              splat(stream_), splat(static_cast<std::uint32_t>(use))};
    };
    finish_all<Many>(count, counters_at, words);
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

  STREW_INLINE static const std::uint32_t* ramp() {
    static constexpr std::uint32_t columns[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    return columns;
  }

  /// Several vectors at a time, as one alone would wait on its multiplications.
  template <bool Many = true>
  STREW_INLINE void finish_all(isize count, const auto& counters_at, std::uint32_t* words) const {
    constexpr isize width = lanes<std::uint32_t>;
    constexpr isize chains = is_vector ? 4 : 2;
    isize done = 0;
    for (; Many && done + chains * width <= count; done += chains * width) {
      finish<chains, 2>(done, counters_at, words);
    }
    for (; done < count; done += width) {
      finish<1, 0>(done, counters_at, words);
    }
  }

  /// The `Peeled` first rounds stand outside the loop, for what the counters share to be hoisted.
  template <isize Chains, std::uint32_t Peeled>
  STREW_INLINE void finish(isize first, const auto& counters_at, std::uint32_t* words) const {
    philox_lanes chains[Chains];
    STREW_UNROLL(4)
    for (isize c = 0; c < Chains; ++c) {
      counters_at(first + c * lanes<std::uint32_t>, chains[c]);
      STREW_UNROLL(2)
      for (std::uint32_t r = 0; r != Peeled; ++r) {
        chains[c].round(splat(keys_[r][0]), splat(keys_[r][1]));
      }
    }
    STREW_UNROLL(1)
    for (std::uint32_t r = Peeled; r < rounds; ++r) {
      STREW_UNROLL(4)
      for (philox_lanes& chain : chains) {
        chain.round(splat(keys_[r][0]), splat(keys_[r][1]));
      }
    }
    STREW_UNROLL(4)
    for (isize c = 0; c < Chains; ++c) {
      chains[c].store_to(words, first + c * lanes<std::uint32_t>);
    }
  }

  std::uint32_t keys_[rounds][2];
  std::uint32_t stream_;
};
