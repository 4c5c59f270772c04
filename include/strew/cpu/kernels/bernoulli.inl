// Bernoulli compares bytes: the top byte of each element's word with that of its threshold.

template <class Real>
void threshold_bytes(parameter_span p, isize first, isize count, std::uint8_t* bytes) {
  for (isize i = 0; i < count; i += lanes<Real>) {
    Real padded[lanes<Real>];
    parameter_span next = p.from(first + i);
    if (is_vector && count - i < lanes<Real>) [[unlikely]] {
      next = padded_to_vector(next, count - i, padded);
    }
    store_narrowed<std::uint8_t>(
        bytes + i, law<distribution::bernoulli>::threshold<Real>(load<Real>(next.data)));
  }
}

/// Writes `one` for each flag that is 1, and 0 for each that is 0.
template <class T>
void store_flags(std::byte* out, const std::uint8_t* flags, isize count) {
  isize i = 0;
  if constexpr (sizeof(T) == 1) {
    std::memcpy(out, flags, static_cast<std::size_t>(count));
    i = count;
  } else if constexpr (sizeof(T) <= 8) {
    using word = bits_of<T>;
    const T value = rounded_to<T>(1.0F);
    const vec<word> one = splat(load_element<word>(&value));
    STREW_UNROLL(4)
    for (; i + lanes<word> <= count; i += lanes<word>) {
      store(out + i * size_of<T>,
            load_widened<word, std::uint8_t>(flags + i) == 0 ? vec<word>{} : one);
    }
  }
  for (; i < count; ++i) {
    store_element(out + i * size_of<T>, rounded_to<T>(static_cast<float>(flags[i])));
  }
}

/// The same for a law that makes more of its coin, from its two parameters.
template <distribution Law, class T, class Chance>
void store_outcomes(std::byte* out, const std::uint8_t* flags, isize count, parameter_span p,
                    parameter_span x) {
  using Real = real_of<T>;
  Real made[lanes<Real>] = {};
  isize i = 0;
  if (is_vector && p.step == 0 && x.step != 0) {
    const vec<Real> own = splat(law<Law>::template from_chance<Real>(load_element<Chance>(p.data)));
    STREW_UNROLL(4)
    for (; i + lanes<Real> <= count; i += lanes<Real>) {
      store_samples<T>(
          out + i * size_of<T>,
          law<Law>::template sample<Real>(load_widened<bits_of<Real>, std::uint8_t>(flags + i), own,
                                          load<Real>(x.data + i * size_of<Real>)));
    }
  }
  for (const isize first = i; i < count; i += lanes<Real>) {
    const isize left = count - i;
    for (isize lane = 0; (i == first || p.step != 0) && lane < lanes<Real>; ++lane) {
      made[lane] = lane > 0 && p.step == 0
                       ? made[0]
                       : law<Law>::template from_chance<Real>(
                             load_element<Chance>(p.from(i + std::min(lane, left - 1)).data));
    }
    Real padded[lanes<Real>];
    const parameter_span next =
        left < lanes<Real> ? padded_to_vector(x.from(i), left, padded) : x.from(i);
    const vec<Real> samples =
        law<Law>::template sample<Real>(load_widened<bits_of<Real>, std::uint8_t>(flags + i),
                                        load<Real>(made), load<Real>(next.data));
    if (!is_vector || left >= lanes<Real>) {
      store_samples<T>(out + i * size_of<T>, samples);
    } else {
      store_samples<T>(padded, samples);
      std::memcpy(out + i * size_of<T>, padded,
                  static_cast<std::size_t>(left % lanes<Real>) * sizeof(T));
    }
  }
}

/// The elements of one window of coins.
struct coin_window {
  STREW_INLINE std::uint64_t counter_of(isize element) const {
    return scattered != nullptr ? scattered[element]
                                : position + static_cast<std::uint64_t>(element);
  }

  template <class Real>
  STREW_INLINE void settle(isize element, std::uint64_t extra) const {
    flags[element] = law<distribution::bernoulli>::wins_tie(
        extra, load_element<Real>(p.from(element).data), tops[element]);
  }

  std::uint64_t position;
  const std::uint64_t* scattered; // or null
  parameter_span p;
  const std::uint8_t* tops;
  std::uint8_t* flags;
};

/// Sets the flags of tied elements, whose further bits are drawn together. `ties` has the bits of
/// some words of 64 elements, and `firsts` where those begin.
template <class Real, class Source>
STREW_NOINLINE void settle_ties(const Source& source, const coin_window& coins, std::uint64_t* ties,
                                const isize* firsts, isize words) {
  const auto take_tie = [&](isize& word) STREW_INLINE_LAMBDA {
    const isize element = firsts[word] + std::countr_zero(ties[word]);
    ties[word] &= ties[word] - 1;
    word += ties[word] == 0 ? 1 : 0;
    return element;
  };
  isize word = 0;
  while (is_vector && words - word > 2) {
    alignas(64) std::uint32_t halves[2][2 * group_counters] = {};
    isize elements[2 * group_counters];
    isize count = 0;
    for (; word < words && count < 2 * group_counters; ++count) {
      elements[count] = take_tie(word);
      const std::uint64_t counter = coins.counter_of(elements[count]);
      halves[0][count] = static_cast<std::uint32_t>(counter);
      halves[1][count] = static_cast<std::uint32_t>(counter >> 32);
    }
    alignas(64) std::uint32_t extras[2 * group_words];
    source.template fill_scattered<false>(domain::bernoulli_tie, halves[0], halves[1], count,
                                          extras);
    for (isize t = 0; t < count; ++t) {
      const std::uint32_t* extra = extras + t + 3 * (t & group_counters);
      coins.settle<Real>(elements[t], std::uint64_t{extra[group_counters]} << 32 | extra[0]);
    }
  }
  while (word < words) { // too few for a vector
    const isize element = take_tie(word);
    coins.settle<Real>(element, source.extra(domain::bernoulli_tie, coins.counter_of(element)));
  }
}

template <distribution Law, class T, class Real, bool Scattered = false,
          class Source = philox_source>
void draw_bernoulli(const sample_batch& batch) {
  const stream_point start = batch.start;
  using window = word_window<4 * group_words, 16>;
  using bytes = vec<std::uint8_t>;
  const Source source(start.seed, start.stream);
  const parameter_span p = batch.parameters[0];
  // Comparisons run in whole mask words, so each buffer has one to spare.
  alignas(64) std::uint32_t words[(window::capacity + mask_word) / 4];
  alignas(64) std::uint8_t thresholds[window::capacity + mask_word];
  alignas(64) std::uint8_t spare_flags[window::capacity + mask_word];
  std::uint64_t ties[window::capacity / mask_word + 1];
  isize firsts[window::capacity / mask_word + 1];
  if (p.step == 0) {
    threshold_bytes<Real>(p, 0, 1, thresholds);
    std::memset(thresholds, thresholds[0], mask_word);
  }
  for (isize done = 0; done < batch.count;) {
    const std::uint64_t position =
        Scattered ? 0 : start.position + static_cast<std::uint64_t>(done);
    const window part(position, batch.count - done);
    std::byte* out = batch.out + done * size_of<T>;
    if constexpr (Scattered) {
      std::memset(words, 0, window::capacity / window::max_groups);
      scattered_coin_bytes(source, batch, reinterpret_cast<std::uint8_t*>(words));
    } else {
      fill_window<4>(source, domain::bernoulli, part, words);
    }
    std::memset(words + part.groups * group_words, 0, mask_word);
    const std::uint8_t* random = reinterpret_cast<const std::uint8_t*>(words) + part.skip;
    if (p.step != 0) {
      std::memset(thresholds + part.count, 0, mask_word);
      threshold_bytes<Real>(p, done, part.count, thresholds);
    }
    const bool writes_flags =
        Law == distribution::bernoulli && sizeof(T) == 1 && part.count % mask_word == 0;
    std::uint8_t* flags = writes_flags ? reinterpret_cast<std::uint8_t*>(out) : spare_flags;
    // Ties are listed first and settled together, which keeps their branches out of this loop.
    isize tied_words = 0;
    for (isize at = 0, count = part.count, step = p.step == 0 ? 0 : 1; at < count;
         at += mask_word) {
      alignas(64) std::uint8_t differences[mask_word];
      STREW_UNROLL(full_unroll)
      for (isize i = 0; i < mask_word; i += lanes<std::uint8_t>) {
        const bytes top = load<std::uint8_t>(random + at + i);
        const bytes threshold = load<std::uint8_t>(thresholds + step * at + i);
        store(flags + at + i, top < threshold ? splat<std::uint8_t>(1) : bytes{});
        store(differences + i, static_cast<bytes>(top ^ threshold));
      }
      // The stores come in one burst, so their cache lines are fetched beforehand.
      STREW_UNROLL(4)
      for (isize line = 0; sizeof(T) > 1 && line < size_of<T>; ++line) {
        __builtin_prefetch(out + at * size_of<T> + 64 * line);
      }
      const std::uint64_t tied =
          ~nonzero_bits(differences) & UINT64_MAX >> std::max<isize>(at + mask_word - count, 0);
      ties[tied_words] = tied;
      firsts[tied_words] = at;
      tied_words += tied != 0 ? 1 : 0;
    }
    if (tied_words > 0) {
      settle_ties<Real>(
          source, {position, Scattered ? batch.scattered : nullptr, p.from(done), random, flags},
          ties, firsts, tied_words);
    }
    if constexpr (Law != distribution::bernoulli) {
      store_outcomes<Law, T, Real>(out, flags, part.count, p.from(done),
                                   batch.parameters[1].from(done));
    } else if (!writes_flags) {
      store_flags<T>(out, flags, part.count);
    }
    done += part.count;
  }
}
