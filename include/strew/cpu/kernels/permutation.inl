/// Writes the 64-bit words of these positions, which lie within one window.
template <class Word = std::uint64_t>
void fill_wide_words(const stream_point& start, domain use, isize count, Word* out) {
  const word_window<per_group<Word>> part(start.position, count);
  alignas(64) std::uint32_t words[word_window<1>::max_groups * group_words];
  alignas(64) Word joined[word_window<per_group<Word>>::capacity];
  philox_source(start.seed, start.stream).fill(use, part.first_group, part.groups, words);
  for (isize at = 0; at < part.groups * per_group<Word>; at += lanes<Word>) {
    store(joined + at, element_words<Word, group_counters>(words, at));
  }
  std::memcpy(out, joined + part.skip, static_cast<std::size_t>(count) * sizeof(Word));
}

/// Fisher and Yates's shuffle from the inside out: number i takes a place from 0 to i, and what was
/// there moves to place i.
template <class T>
void draw_permutation(const permuted_line& target) {
  using word = std::uint64_t;
  using rule = one_lane::law<distribution::randint>;
  using window = word_window<per_group<word>>;
  const auto [out, step, count, start, own_state] = target;
  for (isize done = 0; done < count;) {
    const word position = start.position + static_cast<word>(done);
    const isize part = window(position, count - done).count;
    word places[window::capacity];
    fill_wide_words({start.seed, start.stream, position}, domain::randperm, part, places);
    for (isize k = 0; k < part; ++k) {
      const auto choices = static_cast<word>(done + k + 1);
      // The surplus is below the number of choices, so it is seldom worth a division.
      one_lane::attempt<word> tried = rule::sample<T, word>(places[k], choices, choices);
      for (std::uint32_t retry = 0; tried.rejected != 0 && retry <= most_retries; ++retry)
          [[unlikely]] {
        const word random = retry == 0 ? places[k]
                                       : philox_source(start.seed, start.stream)
                                             .extra(retry_domain(domain::randperm, retry),
                                                    position + static_cast<word>(k));
        tried = rule::sample<T, word>(random, choices, (0 - choices) % choices);
      }
      places[k] = tried.value;
      __builtin_prefetch(out + static_cast<isize>(tried.value) * step);
    }
    for (isize k = 0; k < part; ++k, ++done) {
      std::byte* place = out + static_cast<isize>(places[k]) * step;
      std::memmove(out + done * step, place, sizeof(T));
      store_element(place, rounded_to<T>(done));
    }
  }
}
