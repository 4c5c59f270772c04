// normal, log_normal and uniform: a standard value for each element, then an affine map.

/// A group's words as four rows of 16 floats' worth, or two rows of 16 doubles' worth.
template <class Real>
inline constexpr isize per_group = group_words * 4 / size_of<Real>;

/// The random words for elements `at` and up of a run of groups. A double joins two of its
/// counter's.
template <class Real>
STREW_INLINE vec<bits_of<Real>> element_words(const std::uint32_t* words, isize at) {
  if constexpr (sizeof(Real) == 4) {
    return load<std::uint32_t>(words + at);
  } else {
    const std::uint32_t* low = words + at + at / group_counters * group_counters;
    return load_widened<std::uint64_t, std::uint32_t>(low) |
           load_widened<std::uint64_t, std::uint32_t>(low + group_counters) << 32;
  }
}

/// Below this, a float's radius word has too few bits left, and takes 32 more.
inline constexpr std::uint32_t far_tail = 1U << 20;

// Functions that are not inlined pass no vector by value: GCC for Windows may misalign it.

template <class Source>
[[gnu::noinline]] void refine_far_tail(const Source& source, std::uint64_t position,
                                       const std::uint32_t* words, float* units) {
  for (isize lane = 0; lane < lanes<float>; ++lane) {
    if (words[lane] < far_tail) {
      const std::uint64_t extra =
          source.extra(domain::normal32_tail, position + static_cast<std::uint64_t>(lane));
      const std::uint64_t fine = std::uint64_t{words[lane]} << 32 | (extra & UINT32_MAX) | 1U;
      units[lane] = ieee::convert<float>(static_cast<std::int64_t>(fine)) * 0x1p-64F;
    }
  }
}

/// Box-Muller. Rows of 16 come in pairs: the first gives radii and takes cosines, the second gives
/// angles and takes sines.
template <class Real, class Source>
void standard_normals(const Source& source, std::uint64_t first_group, isize groups, Real* values) {
  using word = bits_of<Real>;
  constexpr isize row = group_counters;
  constexpr int top = 8 * sizeof(Real) - 1;
  alignas(64) std::uint32_t words[word_window<per_group<Real>>::max_groups * group_words];
  source.fill(sizeof(Real) == 4 ? domain::normal32 : domain::normal64, first_group, groups, words);
  const isize pairs = groups * per_group<Real> / 2;
  for (isize pair = 0; pair < pairs; pair += lanes<Real>) {
    const isize at = pair + (pair & -row);
    const vec<word> random = element_words<Real>(words, at);
    vec<Real> unit;
    if constexpr (sizeof(Real) == 4) {
      unit = to_real(random >> 1) * 0x1p-31F;
      if (any((random & ~(far_tail - 1)) == 0)) [[unlikely]] {
        const std::uint64_t position = first_group * group_words + static_cast<std::uint64_t>(at);
        store(values + at, unit);
        refine_far_tail(source, position, words + at, values + at);
        unit = load<float>(values + at);
      }
    } else {
      unit = math<Real>::open_unit(random);
    }
    store(values + at, math<Real>::log(unit) * Real{-2});
  }
  for (isize pair = 0; pair < pairs; pair += lanes<Real>) {
    const isize at = pair + (pair & -row);
    // The top bits give an angle in the first octant, and the low three reflect it into any other.
    const vec<word> random = element_words<Real>(words, at + row);
    const vec<Real> angle = math<Real>::open_unit(random);
    const vec<Real> radius = square_root(load<Real>(values + at));
    const vec<word> wide = as<word>(multiply(radius, math<Real>::cos_octant(angle)));
    const vec<word> narrow = as<word>(multiply(radius, math<Real>::sin_octant(angle)));
    const auto in_order = (random & 4U) == 0;
    store(values + at, (in_order ? wide : narrow) ^ random << top);
    store(values + at + row, (in_order ? narrow : wide) ^ random >> 1 << top);
  }
}

/// Equal steps over [-1, 1): 2^24 for float, 2^52 for double.
template <class Real, class Source>
void standard_uniforms(const Source& source, std::uint64_t first_group, isize groups,
                       Real* values) {
  constexpr bool single = sizeof(Real) == 4;
  alignas(64) std::uint32_t words[word_window<per_group<Real>>::max_groups * group_words];
  source.fill(single ? domain::uniform32 : domain::uniform64, first_group, groups, words);
  for (isize at = 0; at < groups * per_group<Real>; at += lanes<Real>) {
    const vec<Real> steps = to_real(element_words<Real>(words, at) >> (single ? 8 : 12));
    store(values + at, fused(steps, splat<Real>(single ? 0x1p-23 : 0x1p-51), splat<Real>(-1)));
  }
}

/// Stores one vector of results, rounded to the element type.
template <float16_format Format, class V>
STREW_INLINE void store_samples(void* out, V samples) {
  if constexpr (Format == float16_format::binary16) {
    store_binary16(out, samples);
  } else if constexpr (Format == float16_format::bfloat16) {
    const vec<std::uint32_t> bits = as<std::uint32_t>(samples);
    store_narrowed<std::uint16_t>(out, STREW_ROUNDED_SHIFT(bits, 16));
  } else {
    store(out, samples);
  }
}

template <distribution Law, class Real, float16_format Format, class Source = philox_source>
void draw_continuous(const stream_point& start, const sample_batch& whole) {
  using window = word_window<per_group<Real>>;
  constexpr isize item_size = Format == float16_format::none ? size_of<Real> : 2;
  const Source source(start.seed, start.stream);
  const sample_batch batch = whole; // a local copy, which the stores cannot alias
  [[maybe_unused]] const auto least = static_cast<Real>(batch.least);
  [[maybe_unused]] const auto greatest = static_cast<Real>(batch.greatest);
  alignas(64) Real standard[window::capacity + lanes<Real>];
  for (isize done = 0; done < batch.count;) {
    const window part(start.position + static_cast<std::uint64_t>(done), batch.count - done);
    if constexpr (Law == distribution::uniform) {
      standard_uniforms(source, part.first_group, part.groups, standard);
    } else {
      standard_normals(source, part.first_group, part.groups, standard);
    }
    store(standard + part.skip + part.count,
          vec<Real>{}); // what the last vector reads past the end
    for (isize i = 0; i < part.count; i += lanes<Real>) {
      const isize left = part.count - i;
      vec<Real> samples = fused(load_parameters<Real>(batch.scale, done + i, left),
                                load<Real>(standard + part.skip + i),
                                load_parameters<Real>(batch.location, done + i, left));
      if constexpr (Law == distribution::log_normal) {
        samples = math<Real>::exp(samples);
      } else if constexpr (Law == distribution::uniform) {
        samples = samples > least ? samples : splat(least);
        samples = samples < greatest ? samples : splat(greatest);
      }
      std::byte* out = batch.out + (done + i) * item_size;
      if (lanes<Real> == 1 || left >= lanes<Real>) [[likely]] {
        store_samples<Format>(out, samples);
      } else {
        std::byte last[sizeof samples];
        store_samples<Format>(last, samples);
        std::memcpy(out, last, static_cast<std::size_t>(left * item_size));
      }
    }
    done += part.count;
  }
}
