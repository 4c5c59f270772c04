// Draws from any law that has standard values, a window at a time: random words, standard values,
// then samples.

/// From a window's standard values of one draw to those of the next.
template <class Real>
inline constexpr isize standards_apart =
    word_window<per_group<Real>>::capacity + 64 / size_of<Real>;

template <class Standard, bool Scattered, class Source, class Real>
STREW_INLINE void fill_standards(const Source& source, const sample_batch& batch,
                                 const word_window<per_group<Real>>& part, Real* values) {
  alignas(64) std::uint32_t words[word_window<per_group<Real>>::max_groups * group_words];
  if constexpr (Scattered) {
    scattered_standards<Standard>(source, batch, words, values);
  } else {
    fill_window<1>(source, Standard::use, part, words);
    Standard::template transform<group_counters>(source, part.first_group * per_group<Real>, words,
                                                 part.groups * per_group<Real>, values);
  }
  store(values + part.skip + part.count, vec<Real>{}); // what the last vector reads past the end
}

template <bool Scattered, class Source, class Real, class... Standard>
STREW_INLINE void fill_draws(standards<Standard...> /*all*/, const Source& source,
                             const sample_batch& batch, const word_window<per_group<Real>>& part,
                             Real* values) {
  ((fill_standards<Standard, Scattered>(source, batch, part, values),
    values += standards_apart<Real>),
   ...);
}

/// `rejected` gets a byte for each element, if the law rejects.
template <distribution Law, class T, class Real, class... Vectors>
STREW_INLINE void draw_vector(std::byte* out, [[maybe_unused]] std::uint8_t* rejected,
                              const Real* inputs, isize at, Vectors... parameters) {
  const auto drawn = first_try<Law, T>(inputs + at, standards_apart<Real>, parameters...);
  if constexpr (rejects<Law>) {
    store_drawn<Law, T>(out + at * size_of<T>, drawn.value, parameters...);
    store_narrowed<std::uint8_t>(rejected + at, drawn.rejected);
  } else {
    store_drawn<Law, T>(out + at * size_of<T>, drawn, parameters...);
  }
}

template <distribution Law, class T, class Real, class... Vectors>
STREW_INLINE void draw_with_constants(std::byte* out, std::uint8_t* rejected, const Real* inputs,
                                      isize count, Vectors... parameters) {
  for (isize i = 0; i < count; i += lanes<Real>) {
    draw_vector<Law, T>(out, rejected, inputs, i, parameters...);
  }
}

/// `count` is a multiple of the lanes.
template <distribution Law, class T, class Real>
STREW_NOINLINE void draw_vectors(std::byte* out, std::uint8_t* rejected, const Real* inputs,
                                 isize count, std::same_as<parameter_span> auto... parameters) {
  if (is_vector && (parameters.step | ...) == 0) { // scalars stay in their registers
    draw_with_constants<Law, T>(out, rejected, inputs, count, load<Real>(parameters.data)...);
    return;
  }
  for (isize i = 0; i < count; i += lanes<Real>) {
    draw_vector<Law, T>(out, rejected, inputs, i, load<Real>(parameters.from(i).data)...);
  }
}

/// Draws whole windows of a cheap law with scalars, with no pass of their own for the words. It
/// stops before a few windows in which a try is rejected, and returns how many elements are done.
template <distribution Law, class T, class Real, class... Vectors>
STREW_INLINE isize feed_windows(const philox_source& source, std::uint64_t position, std::byte* out,
                                isize count, Vectors... parameters) {
  using window = word_window<per_group<Real>>;
  // The counters of one call share their high half.
  constexpr std::uint64_t period = std::uint64_t{1} << 32;
  count = std::min(count, static_cast<isize>(period - position % period)) / window::capacity *
          window::capacity;
  for (isize done = 0, part = 0; done < count; done += part) {
    part = std::min(count - done, 4 * window::capacity);
    vec<bits_of<Real>> rejected{};
    source.feed(law<Law>::template draws<Real>::use,
                (position + static_cast<std::uint64_t>(done)) / per_group<Real>,
                part / per_group<Real>,
                [&](const std::uint32_t* words, isize first, isize size) STREW_INLINE_LAMBDA {
                  std::byte* to = out + (done + first) * size_of<T>;
                  STREW_UNROLL(4)
                  for (isize i = 0; i < size; i += lanes<Real>) {
                    const auto drawn = law<Law>::template sample<T, Real>(
                        law<Law>::template of<Real>(load<std::uint32_t>(words + i)), parameters...);
                    if constexpr (rejects<Law>) {
                      store_drawn<Law, T>(to + i * size_of<T>, drawn.value, parameters...);
                      rejected |= drawn.rejected;
                    } else {
                      store_drawn<Law, T>(to + i * size_of<T>, drawn, parameters...);
                    }
                  }
                });
    if (any(rejected != 0)) {
      return done;
    }
  }
  return count;
}

template <distribution Law, class T, class Real>
STREW_NOINLINE isize draw_fused(const philox_source& source, std::uint64_t position, std::byte* out,
                                isize count, std::same_as<parameter_span> auto... parameters) {
  return feed_windows<Law, T, Real>(source, position, out, count, load<Real>(parameters.data)...);
}

template <distribution Law, class T, class Real, bool Scattered, class Source,
          std::size_t... Number>
STREW_INLINE void draw_windows(const sample_batch& batch, std::index_sequence<Number...> /*all*/) {
  const parameter_span* parameters = batch.parameters;
  using window = word_window<per_group<Real>>;
  using draws = typename law<Law>::template draws<Real>;
  const Source source(batch.start.seed, batch.start.stream);
  alignas(64) Real values[draws::count * standards_apart<Real>];
  alignas(64) std::uint8_t flags[rejects<Law> ? most_retried<Law> + mask_word : 1];

  [[maybe_unused]] isize fuses_from = 0;
  for (isize done = 0, settled = 0; done < batch.count;) {
    if constexpr (is_vector && cheap<Law> && sizeof(Real) == 4 && !Scattered &&
                  std::same_as<Source, philox_source>) {
      const std::uint64_t position = batch.start.position + static_cast<std::uint64_t>(done);
      if (batch.count - done >= window::capacity && position % window::capacity == 0 &&
          done >= fuses_from && (!rejects<Law> || settled == done) &&
          (parameters[Number].step | ...) == 0) {
        const isize drawn =
            draw_fused<Law, T, Real>(source, position, batch.out + done * size_of<T>,
                                     batch.count - done, parameters[Number]...);
        settled = done += drawn;
        // Where rejections are common, most of its work would be lost.
        fuses_from = done + (drawn < 16 * window::capacity ? 128 : 4) * window::capacity;
        continue;
      }
    }
    const window part(Scattered ? 0 : batch.start.position + static_cast<std::uint64_t>(done),
                      batch.count - done);
    fill_draws<Scattered>(draws(), source, batch, part, values);
    const Real* inputs = values + part.skip;
    std::byte* out = batch.out + done * size_of<T>;
    std::uint8_t* rejected = flags + (rejects<Law> ? done - settled : 0);
    const isize whole = part.count / lanes<Real> * lanes<Real>;
    if (whole > 0) {
      draw_vectors<Law, T>(out, rejected, inputs, whole, parameters[Number].from(done)...);
    }
    if (const isize left = part.count - whole; is_vector && left > 0) {
      Real padded[sizeof...(Number)][lanes<Real>];
      std::byte last[lanes<Real> * sizeof(T)];
      draw_vectors<Law, T>(
          last, rejected + (rejects<Law> ? whole : 0), inputs + whole, lanes<Real>,
          padded_to_vector(parameters[Number].from(done + whole), left, padded[Number])...);
      std::memcpy(out + whole * size_of<T>, last, static_cast<std::size_t>(left * size_of<T>));
    }
    done += part.count;
    if constexpr (rejects<Law>) {
      if (done == batch.count || done - settled + window::capacity > most_retried<Law>) {
        std::memset(flags + (done - settled), 0, mask_word);
        if (done - settled > mask_word || nonzero_bits(flags) != 0) {
          retry_rejected<Law, T, Real>(batch, settled, done - settled, flags,
                                       parameters[Number].from(settled)...);
        }
        settled = done;
      }
    }
  }
}

template <distribution Law, class T, class Real, bool Scattered = false,
          class Source = philox_source>
void draw_continuous(const sample_batch& batch) {
  draw_windows<Law, T, Real, Scattered, Source>(batch,
                                                std::make_index_sequence<prepared_count<Law>>());
}
