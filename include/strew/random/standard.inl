// From random words to standard values. `transform` works on whole groups, whose rows have `Row`
// words: 16, or 1 for the words of a single counter. `position` is that of `values[0]`.

/// The random words for elements `at` and up. A double joins two of its counter's.
template <class Real, isize Row>
STREW_INLINE STREW_ANYWHERE vec<bits_of<Real>> element_words(const std::uint32_t* words, isize at) {
  if constexpr (sizeof(Real) == 4) {
    return load<std::uint32_t>(words + at);
  } else {
    const std::uint32_t* low = words + at + (at & -Row);
    return load_widened<std::uint64_t, std::uint32_t>(low) |
           load_widened<std::uint64_t, std::uint32_t>(low + Row) << 32;
  }
}

/// Box-Muller. Rows come in pairs: the first gives radii and takes cosines, the second gives angles
/// and takes sines.
template <class Real, domain Single = domain::normal32, domain Tail = domain::normal32_tail,
          domain Double = domain::normal64>
struct standard_normal {
  static constexpr domain use = sizeof(Real) == 4 ? Single : Double;

  /// In two passes, each of which then fits in the registers.
  template <isize Row, class Source>
  STREW_ANYWHERE static void transform(const Source& source, std::uint64_t position,
                                       const std::uint32_t* words, isize count, Real* values) {
    using word = bits_of<Real>;
    constexpr int top = 8 * sizeof(Real) - 1;
    for (isize pair = 0; pair < count / 2; pair += lanes<Real>) {
      const isize at = pair + (pair & -Row);
      const vec<word> random = element_words<Real, Row>(words, at);
      vec<Real> unit;
      if constexpr (sizeof(Real) == 4) {
        unit = to_real(random >> 1) * 0x1p-31F;
        if (any((random & ~(far_tail - 1)) == 0)) [[unlikely]] {
          store(values + at, unit);
          refine_far_tail(source,
                          position + static_cast<std::uint64_t>(at * (group_counters / Row)),
                          words + at, values + at);
          unit = load<float>(values + at);
        }
      } else {
        unit = math<Real>::open_unit(random);
      }
      store(values + at, math<Real>::log(unit) * Real{-2});
    }
    for (isize pair = 0; pair < count / 2; pair += lanes<Real>) {
      const isize at = pair + (pair & -Row);
      // The top bits give an angle in the first octant, and the low three reflect it into any
      // other.
      const vec<word> random = element_words<Real, Row>(words, at + Row);
      const vec<Real> angle = math<Real>::open_unit(random);
      const vec<Real> radius = square_root(load<Real>(values + at));
      const vec<word> wide = as<word>(multiply(radius, math<Real>::cos_octant(angle)));
      const vec<word> narrow = as<word>(multiply(radius, math<Real>::sin_octant(angle)));
      const auto in_order = (random & 4U) == 0;
      store(values + at, (in_order ? wide : narrow) ^ random << top);
      store(values + at + Row, (in_order ? narrow : wide) ^ random >> 1 << top);
    }
  }

private:
  /// Below this, a float's radius word has too few bits left, and takes 32 more.
  static constexpr std::uint32_t far_tail = 1U << 20;

  // Functions that are not inlined pass no vector by value: GCC for Windows may misalign it.
  STREW_ALSO_HOST_TYPES
  template <class Source>
  STREW_COLD STREW_ANYWHERE static void refine_far_tail(const Source& source,
                                                        std::uint64_t position,
                                                        const std::uint32_t* words, float* units) {
    for (isize lane = 0; lane < lanes<float>; ++lane) {
      if (words[lane] < far_tail) {
        const std::uint64_t extra = source.extra(Tail, position + static_cast<std::uint64_t>(lane));
        const std::uint64_t fine = std::uint64_t{words[lane]} << 32 | (extra & UINT32_MAX) | 1U;
        units[lane] = ieee::convert<float>(static_cast<std::int64_t>(fine)) * 0x1p-64F;
      }
    }
  }
};

/// For a standard value that `Rule::of` makes from one word alone.
template <class Rule, class Real, domain Narrow, domain Wide>
struct standard_from_word {
  static constexpr domain use = sizeof(Real) == 4 ? Narrow : Wide;

  template <isize Row, class Source>
  STREW_ANYWHERE static void transform(const Source& /*source*/, std::uint64_t /*position*/,
                                       const std::uint32_t* words, isize count, Real* values) {
    for (isize at = 0; at < count; at += lanes<Real>) {
      store(values + at, Rule::template of<Real>(element_words<Real, Row>(words, at)));
    }
  }
};

/// The standard values that a law draws for each element. Retries take their domain from the first.
template <class First, class... Rest>
struct standards {
  static constexpr domain use = First::use;
  static constexpr isize count = 1 + sizeof...(Rest);
};

/// What a law that rejects makes of one try. `value` stands if the last retry is rejected too.
template <class Real>
struct attempt {
  vec<Real> value;
  vec<bits_of<Real>> rejected; // 1 or 0
};

/// Stores one vector of samples, rounded to the element type. A NaN can only be one that was a `T`,
/// and to test for one would make bfloat16 a fifth slower.
template <class T, class V>
STREW_INLINE STREW_ANYWHERE void store_samples(void* out, V samples) {
  if constexpr (std::same_as<T, binary16>) {
    store_binary16(out, samples);
  } else if constexpr (std::same_as<T, bfloat16>) {
    const vec<std::uint32_t> bits = as<std::uint32_t>(samples);
    store_narrowed<std::uint16_t>(out, STREW_BFLOAT16_CODE(bits));
  } else {
    store_converted<T>(out, samples);
  }
}
