// Draws from any continuous law, a window at a time: random words, standard values, then samples.

template <distribution Law, class T, class Real, class... Vectors>
STREW_INLINE void draw_with_constants(std::byte* out, const Real* standards, isize count,
                                      Vectors... parameters) {
  for (isize i = 0; i < count; i += lanes<Real>) {
    store_samples<T>(out + i * size_of<T>,
                     law<Law>::template sample<Real>(load<Real>(standards + i), parameters...));
  }
}

/// `count` is a multiple of the lanes.
template <distribution Law, class T, class Real>
STREW_NOINLINE void draw_vectors(std::byte* out, const Real* standards, isize count,
                                 std::same_as<parameter_span> auto... parameters) {
  if (is_vector && (parameters.step | ...) == 0) { // scalars stay in their registers
    draw_with_constants<Law, T>(out, standards, count, load<Real>(parameters.data)...);
    return;
  }
  for (isize i = 0; i < count; i += lanes<Real>) {
    store_samples<T>(out + i * size_of<T>,
                     law<Law>::template sample<Real>(load<Real>(standards + i),
                                                     load<Real>(parameters.from(i).data)...));
  }
}

template <distribution Law, class T, class Source, std::size_t... Parameter>
STREW_INLINE void draw_windows(const sample_batch& batch,
                               std::index_sequence<Parameter...> /*all*/) {
  using Real = real_of<T>;
  using window = word_window<per_group<Real>>;
  using standard = typename law<Law>::template standard<Real>;
  const Source source(batch.start.seed, batch.start.stream);
  alignas(64) std::uint32_t words[window::max_groups * group_words];
  alignas(64) Real values[window::capacity + lanes<Real>];
  for (isize done = 0; done < batch.count;) {
    const window part(batch.start.position + static_cast<std::uint64_t>(done), batch.count - done);
    source.fill(standard::use, part.first_group, part.groups, words);
    standard::template transform<group_counters>(source, part.first_group * per_group<Real>, words,
                                                 part.groups * per_group<Real>, values);
    store(values + part.skip + part.count, vec<Real>{}); // what the last vector reads past the end
    const Real* standards = values + part.skip;
    std::byte* out = batch.out + done * size_of<T>;
    const isize whole_vectors = part.count / lanes<Real> * lanes<Real>;
    draw_vectors<Law, T>(out, standards, whole_vectors, batch.parameters[Parameter].from(done)...);
    if (const isize left = part.count - whole_vectors; is_vector && left > 0) {
      Real padded[sizeof...(Parameter)][lanes<Real>];
      std::byte last[lanes<Real> * sizeof(T)];
      draw_vectors<Law, T>(last, standards + whole_vectors, lanes<Real>,
                           padded_to_vector(batch.parameters[Parameter].from(done + whole_vectors),
                                            left, padded[Parameter])...);
      std::memcpy(out + whole_vectors * size_of<T>, last,
                  static_cast<std::size_t>(left * size_of<T>));
    }
    done += part.count;
  }
}

template <distribution Law, class T, class Source = philox_source>
void draw_continuous(const sample_batch& batch) {
  draw_windows<Law, T, Source>(batch, std::make_index_sequence<std::size(law<Law>::parameters)>());
}
