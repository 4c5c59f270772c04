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

template <distribution Law, class T, class Real, bool Scattered, class Source,
          std::size_t... Number>
STREW_INLINE void draw_windows(const sample_batch& batch, std::index_sequence<Number...> /*all*/) {
  const parameter_span* parameters = batch.parameters;
  using window = word_window<per_group<Real>>;
  using draws = typename law<Law>::template draws<Real>;
  const Source source(batch.start.seed, batch.start.stream);
  alignas(64) Real values[draws::count * standards_apart<Real>];
  alignas(64) std::uint8_t flags[rejects<Law> ? most_retried<Law> + mask_word : 1];

  for (isize done = 0, settled = 0; done < batch.count;) {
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
