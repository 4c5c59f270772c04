// The random ops that are not element-wise: categories, permutations and plain words.

/// Builds a row's tree, and returns how many of its weights are above 0, up to `enough`.
template <class Weight>
isize build_tree(const weighted_row& row, isize enough) {
  const weight_tree<Weight> tree{row.shape, row.first, row.step, row.nodes, nullptr};
  isize node = 0;
  for (; is_vector && row.step == size_of<Weight> && node < row.shape.length / 256 * 16;
       node += 16) {
    const std::byte* block = row.first + node * 16 * size_of<Weight>;
    double sums[16] = {};
    double tiny[16] = {};
    for (isize k = 0; k < 256; k += 16) {
      STREW_UNROLL(16)
      for (isize lane = 0; lane < 16; ++lane) {
        const double weight = weight_at<Weight>(block + (k + lane) * size_of<Weight>);
        sums[lane] += weight * 0x1p-4;
        tiny[lane] += weight < 16 * least_unlifted ? weight : 0;
      }
    }
    std::memcpy(row.nodes + node, sums, sizeof sums);
    // With a tiny weight, the product above may round, and the node may need lifting.
    for (isize lane = 0; sizeof(Weight) == 8 && lane < 16; ++lane) {
      if (tiny[lane] > 0) {
        tree.settle(0, node + lane);
      }
    }
  }
  for (int level = 0; level < row.shape.levels; ++level, node = 0) {
    for (; node < row.shape.nodes_on(level); ++node) {
      tree.settle(level, node);
    }
  }
  return tree.count_drawable(enough);
}

template <class Weight>
void draw_categories(const weighted_row& row, const result_line& target) {
  const weight_tree<Weight> tree{row.shape, row.first, row.step, row.nodes, row.taken};
  const philox_source source(target.start.seed, target.start.stream);
  const auto position = [&](isize k) {
    return target.start.position + static_cast<std::uint64_t>(k);
  };
  const auto walk = [&](isize k) {
    return tree.draw(source.extra(domain::multinomial, position(k)));
  };
  if (row.scratch == nullptr) {
    for (isize k = 0; k < target.count; ++k) {
      store_index(target.out + k * target.step, walk(k), target.item_size);
    }
    return;
  }
  const guide_table guide(tree, row.scratch);
  for (isize done = 0; done < target.count; done += most_scattered) {
    const isize count = std::min(most_scattered, target.count - done);
    alignas(64) std::uint32_t words[4 * most_scattered];
    fill_counters(source, domain::multinomial, count, words,
                  [&](isize i) { return position(done + i); });
    const auto top_word = [&](isize i) {
      return words[(i >> 4) * group_words + group_counters + (i & 15)];
    };
    std::uint32_t places[most_scattered];
    for (isize i = 0; i < count; ++i) {
      guide.fetch(top_word(i));
    }
    for (isize i = 0; i < count; ++i) {
      places[i] = guide.start(top_word(i));
    }
    for (isize i = 0; i < count; ++i) {
      const isize found = guide.finish(top_word(i), places[i]);
      store_index(target.out + (done + i) * target.step, found >= 0 ? found : walk(done + i),
                  target.item_size);
    }
  }
}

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
void draw_permutation(const result_line& target) {
  using word = std::uint64_t;
  using rule = scalar::law<distribution::randint>;
  using window = word_window<per_group<word>>;
  const auto [out, item_size, step, count, start, own_state] = target;
  for (isize done = 0; done < count;) {
    const word position = start.position + static_cast<word>(done);
    const isize part = window(position, count - done).count;
    word places[window::capacity];
    fill_wide_words({start.seed, start.stream, position}, domain::randperm, part, places);
    for (isize k = 0; k < part; ++k) {
      const auto choices = static_cast<word>(done + k + 1);
      // The surplus is below the number of choices, so it is seldom worth a division.
      scalar::attempt<word> tried = rule::sample<T, word>(places[k], choices, choices);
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
