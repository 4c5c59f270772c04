// One pass finds the greatest key in each lane of each block of a line. The blocks fold into about
// 2 k groups, and the k-th greatest of those is a key that at least k elements reach. A second pass
// lists such elements, from the few blocks that have any, and only they are sorted.

/// Up to this many keys are put in order by counting, which has no branch to mispredict.
inline constexpr isize most_counted = is_vector ? 120 : 12;

/// Gives each key the number of those that are greater, or if it `BreaksTies`, equal and earlier.
/// Both arrays have room for whole vectors.
template <bool BreaksTies, class Key>
STREW_NOINLINE void count_ranks(const Key* keys, isize count, Key* ranks) {
  static constexpr auto numbers = [] {
    std::array<Key, 128> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = static_cast<Key>(i);
    }
    return all;
  }();
  for (isize i = 0; i < count; i += lanes<Key>) {
    const vec<Key> own = load<Key>(keys + i);
    [[maybe_unused]] const vec<Key> place = load<Key>(numbers.data() + i);
    vec<Key> rank{};
    for (isize j = 0; j < count; ++j) {
      const vec<Key> other = splat(keys[j]);
      auto is_before = other > own;
      if constexpr (BreaksTies) {
        is_before =
            is_before || (other == own && splat(numbers[static_cast<std::size_t>(j)]) < place);
      }
      rank = static_cast<vec<Key>>(rank + (is_before ? splat<Key>(1) : vec<Key>{}));
    }
    store(ranks + i, rank);
  }
}

/// Sorts the first `k` of the candidates to the front. Equal keys are in the order of their
/// indices.
template <class Key>
STREW_NOINLINE void keep_first(ranked_element* candidates, isize count, isize k) {
  if (count > most_counted) {
    const auto comes_first = [](const ranked_element& a, const ranked_element& b) {
      return a.key > b.key || (a.key == b.key && a.index < b.index);
    };
    std::nth_element(candidates, candidates + k - 1, candidates + count, comes_first);
    std::sort(candidates, candidates + k - 1, comes_first);
    return;
  }
  Key keys[128 + lanes<Key>];
  Key ranks[128];
  isize indices[128];
  for (isize i = 0; i < count; ++i) {
    keys[i] = static_cast<Key>(candidates[i].key);
    indices[i] = candidates[i].index;
  }
  store(keys + count, vec<Key>{});
  count_ranks<true>(keys, count, ranks);
  for (isize i = 0; i < count; ++i) {
    candidates[ranks[i]] = {keys[i], indices[i]};
  }
}

/// For whole vectors of keys, which it may reorder.
template <class Key>
Key kth_greatest(Key* keys, isize count, isize k) {
  if (count > most_counted) {
    std::nth_element(keys, keys + count - k, keys + count);
    return keys[count - k];
  }
  Key ranks[128];
  count_ranks<false>(keys, count, ranks);
  vec<Key> least = splat(greatest_key<Key>);
  for (isize i = 0; i < count; i += lanes<Key>) {
    const vec<Key> own = load<Key>(keys + i);
    least = load<Key>(ranks + i) < static_cast<Key>(k) && own < least ? own : least;
  }
  store(ranks, least);
  Key found = ranks[0];
  STREW_UNROLL(8)
  for (isize lane = 1; lane < lanes<Key>; ++lane) {
    found = std::min(found, ranks[lane]);
  }
  return found;
}

template <class Key, ranked_as Kind>
class line_ranker {
public:
  line_ranker(const top_k_task& task, const line_batch& batch, isize number)
      : room_{batch.x.length, task.k}, first_(batch.x.line(number)), step_(batch.x.step),
        out_(batch.out), infinity_(narrowed(task.rule.infinity)), flip_(narrowed(task.rule.flip)),
        vectors_(room_.length / width),
        candidates_(reinterpret_cast<ranked_element*>(batch.scratch)),
        maxima_(reinterpret_cast<Key*>(candidates_ + room_.candidates())) {
    out_.data = out_.line(number);
  }

  /// Vectors and bounds would cost more than comparing all pairs.
  STREW_INLINE void run_short() const {
    Key keys[top_k_room::most_short];
    isize ranks[top_k_room::most_short] = {};
    for (isize i = 0; i < room_.length; ++i) {
      keys[i] = key_at(i);
      for (isize earlier = 0; earlier < i; ++earlier) {
        const isize wins = keys[i] > keys[earlier] ? 1 : 0;
        ranks[earlier] += wins;
        ranks[i] += 1 - wins;
      }
    }
    isize indices[top_k_room::most_short] = {};
    for (isize i = 0; i < room_.length; ++i) {
      indices[ranks[i]] = i;
    }
    for (isize rank = 0; rank < room_.k; ++rank) {
      store_index(out_.data + rank * out_.step, indices[rank], out_.item_size);
    }
  }

  void run() {
    const isize groups = (2 * room_.k + width - 1) / width; // in vectors
    if (groups >= vectors_) {
      list(0, vectors_);
    } else {
      isize block = top_k_room::block_vectors;
      while (block * groups > vectors_) {
        block /= 2;
      }
      least_ = find_least(block, groups);
      if (block * width < mask_word) { // too short to be worth a test
        list(0, vectors_);
      }
      for (isize at = 0, number = 0; block * width >= mask_word && at < vectors_;
           at += block, ++number) {
        if (any(load<Key>(maxima_ + number * width) >= least_)) {
          list(at, std::min(at + block, vectors_));
        }
      }
    }
    for (isize i = vectors_ * width; i < room_.length; ++i) {
      const Key key = key_at(i);
      candidates_[count_] = {key, i};
      count_ += key >= least_ ? 1 : 0;
    }
    keep_first<Key>(candidates_, count_, room_.k);
    for (isize rank = 0; rank < room_.k; ++rank) {
      store_index(out_.data + rank * out_.step, candidates_[rank].index, out_.item_size);
    }
  }

private:
  static constexpr isize width = lanes<Key>;
  static constexpr Key least_key = static_cast<Key>(~greatest_key<Key>);
  static_assert(width <= mask_word, "the scratch memory has that many to spare");

  static Key narrowed(std::int64_t bits) {
    return static_cast<Key>(bits >> (64 - 8 * sizeof(Key)));
  }

  STREW_INLINE Key key_at(isize i) const {
    return one_lane::rank_key<Key, Kind>(load_element<Key>(first_ + i * step_), infinity_, flip_);
  }

  STREW_INLINE vec<Key> keys_at(isize vector) const {
    return rank_key<Key, Kind>(load<Key>(first_ + vector * width * size_of<Key>), splat(infinity_),
                               splat(flip_));
  }

  /// The first pass.
  Key find_least(isize block, isize groups) const {
    Key* folded = maxima_ + room_.maxima() - groups * width;
    for (isize at = 0, number = 0, group = 0; at < vectors_; ++number) {
      vec<Key> best = splat(least_key);
      STREW_UNROLL(4)
      for (const isize end = std::min(at + block, vectors_); at < end; ++at) {
        const vec<Key> keys = keys_at(at);
        best = keys > best ? keys : best;
      }
      store(maxima_ + number * width, best);
      const vec<Key> so_far = number < groups ? best : load<Key>(folded + group * width);
      store(folded + group * width, so_far > best ? so_far : best);
      group = group + 1 < groups ? group + 1 : 0;
    }
    return kth_greatest(folded, groups * width, room_.k);
  }

  /// Lists the candidates among these vectors, a word of flags at a time.
  STREW_NOINLINE void list(isize at, isize end) {
    constexpr isize per_word = mask_word / width;
    for (; at < end && is_open_; at += per_word) {
      const isize last = std::min(end - at, per_word) - 1;
      alignas(64) Key keys[mask_word];
      alignas(64) std::uint8_t flags[mask_word];
      STREW_UNROLL(full_unroll)
      for (isize v = 0; v < per_word; ++v) {
        store(keys + v * width, keys_at(at + std::min(v, last)));
      }
      const Key least = least_;
      STREW_INDEPENDENT_TURNS
      for (isize i = 0; i < mask_word; ++i) {
        flags[i] = keys[i] >= least ? 1 : 0;
      }
      ranked_element* next = candidates_ + count_;
      for (std::uint64_t bits = nonzero_bits(flags) & UINT64_MAX >> (per_word - 1 - last) * width;
           bits != 0; bits &= bits - 1) {
        const int i = std::countr_zero(bits);
        *next++ = {keys[i], at * width + i};
      }
      count_ = next - candidates_;
      if (count_ > room_.most_candidates()) {
        drop_surplus();
      }
    }
  }

  /// From here on, an element must beat the k-th, as an equal one comes later.
  STREW_NOINLINE void drop_surplus() {
    keep_first<Key>(candidates_, std::exchange(count_, room_.k), room_.k);
    const auto last = static_cast<Key>(candidates_[room_.k - 1].key);
    is_open_ = last < greatest_key<Key>;
    least_ = is_open_ ? static_cast<Key>(last + 1) : last;
  }

  const top_k_room room_;
  const std::byte* const first_;
  const isize step_;
  line_side out_;
  const Key infinity_;
  const Key flip_;
  const isize vectors_;
  ranked_element* const candidates_;
  Key* const maxima_;
  Key least_ = least_key;
  isize count_ = 0;
  bool is_open_ = true;
};

template <std::size_t Size, ranked_as Kind>
void rank_lines(const top_k_task& task, const line_batch& batch) {
  for (isize number = 0; number < batch.count; ++number) {
    line_ranker<std::make_signed_t<unsigned_of_size<Size>>, Kind> ranker(task, batch, number);
    batch.x.length <= top_k_room::most_short ? ranker.run_short() : ranker.run();
  }
}
