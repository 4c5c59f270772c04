// Random words for elements whose positions are not neighbours. Each takes a counter of its own, so
// 16 of them make up a group.

/// Fills whole groups of `words` for `most_scattered` counters or fewer. `counter_at` is asked for
/// whole groups too: compilers vectorise loops of a fixed length.
template <class CounterOf>
STREW_INLINE void fill_counters(const philox_source& source, domain use, isize count,
                                std::uint32_t* words, const CounterOf& counter_at) {
  alignas(64) std::uint32_t low[most_scattered + group_counters];
  alignas(64) std::uint32_t high[most_scattered + group_counters];
  isize at = 0;
  for (; at < count; at += group_counters) {
    for (isize i = 0; i < group_counters; ++i) {
      const std::uint64_t counter = counter_at(at + i);
      low[at + i] = static_cast<std::uint32_t>(counter);
      high[at + i] = static_cast<std::uint32_t>(counter >> 32);
    }
  }
  std::memset(low + at, 0, group_counters * sizeof *low);
  std::memset(high + at, 0, group_counters * sizeof *high);
  source.fill_scattered(use, low, high, at, words);
}

/// Stands in for the source while such groups are transformed as if they began at position 0.
template <isize PerGroup>
struct scattered_source {
  std::uint64_t extra(domain use, std::uint64_t place) const {
    const auto element = std::min(static_cast<isize>(counter_of<PerGroup>(place)), batch.count - 1);
    const std::uint64_t row = PerGroup - group_counters;
    return source.extra(use, (batch.scattered[element] & ~row) | (place & row));
  }

  const philox_source& source;
  const sample_batch& batch;
};

/// Puts the standard value of each scattered element in `values`.
template <class Standard, class Real>
void scattered_standards(const philox_source& source, const sample_batch& batch,
                         std::uint32_t* words, Real* values) {
  constexpr isize size = per_group<Real>;
  const std::uint64_t* scattered = batch.scattered;
  fill_counters(source, Standard::use, batch.count, words,
                [=](isize i) { return counter_of<size>(scattered[i]); });
  alignas(64) Real all[most_scattered / group_counters * size];
  Standard::template transform<group_counters>(
      scattered_source<size>{source, batch}, 0, words,
      (batch.count + group_counters - 1) / group_counters * size, all);
  for (isize at = 0; at < batch.count; at += group_counters) {
    bits_of<Real> rows[group_counters];
    for (isize i = 0; i < group_counters; ++i) {
      rows[i] = static_cast<bits_of<Real>>(scattered[at + i] & (size - group_counters));
    }
    for (isize i = 0; i < group_counters; i += lanes<Real>) {
      const Real* column = all + at / group_counters * size + i;
      vec<Real> own = load<Real>(column);
      STREW_UNROLL(3)
      for (bits_of<Real> row = group_counters; row < size; row += group_counters) {
        own = load<bits_of<Real>>(rows + i) == row ? load<Real>(column + row) : own;
      }
      store(values + at + i, own);
    }
  }
}

/// Puts Bernoulli's byte of each scattered element in `bytes`.
inline void scattered_coin_bytes(const philox_source& source, const sample_batch& batch,
                                 std::uint8_t* bytes) {
  const std::uint64_t* scattered = batch.scattered;
  alignas(64) std::uint32_t words[4 * most_scattered];
  fill_counters(source, domain::bernoulli, batch.count, words,
                [=](isize i) { return counter_of<4 * group_words, 4>(scattered[i]); });
  for (isize i = 0; i < batch.count; ++i) {
    const std::uint32_t word =
        words[(i >> 4) * group_words + static_cast<isize>(scattered[i] / 4 & 48) + (i & 15)];
    bytes[i] = static_cast<std::uint8_t>(word >> scattered[i] % 4 * 8);
  }
}
