// One pass finds the greatest key in each lane of each block of a line. About the k-th greatest of
// those is a key that at least k elements reach. A second pass lists such elements, from the few
// blocks that have any, and only they are sorted.

/// Turns the bits of elements into keys, by a task's rule.
template <class Key, ranked_as Kind>
class key_maker {
public:
  explicit key_maker(const ranking& rule)
      : infinity_(narrowed(rule.infinity)), flip_(narrowed(rule.flip)) {}

  STREW_INLINE Key one(const std::byte* element) const {
    return one_lane::rank_key<Key, Kind>(load_element<Key>(element), infinity_, flip_);
  }

  STREW_INLINE vec<Key> all(const std::byte* elements) const {
    return rank_key<Key, Kind>(load<Key>(elements), splat(infinity_), splat(flip_));
  }

private:
  static Key narrowed(std::int64_t bits) {
    return static_cast<Key>(bits >> (64 - 8 * sizeof(Key)));
  }

  Key infinity_;
  Key flip_;
};

template <class Key, ranked_as Kind>
class line_ranker {
public:
  line_ranker(const top_k_task& task, const line_batch& batch, isize number)
      : room_{batch.x.length, task.k}, first_(batch.x.line(number)), out_(batch.out),
        maker_(task.rule), vectors_(room_.length / width),
        indices_(reinterpret_cast<isize*>(batch.scratch)),
        sorting_(reinterpret_cast<std::uint64_t*>(indices_ + room_.candidates())),
        keys_(reinterpret_cast<Key*>(sorting_ + room_.sorting())),
        maxima_(keys_ + room_.candidates()) {
    out_.data = out_.line(number);
  }

  void run() {
    isize block = top_k_room::block_vectors;
    while (block > 1 && 4 * room_.k > vectors_ / block * width) {
      block /= 2;
    }
    if (block > 1) {
      least_ = find_least(block);
    }
    if (block * width < mask_word) { // too short to be worth a test
      list(0, vectors_);
    }
    for (isize at = 0, number = 0; block * width >= mask_word && at < vectors_;
         at += block, ++number) {
      if (block == 1 || any(load<Key>(maxima_ + number * width) >= least_)) {
        list(at, std::min(at + block, vectors_));
      }
    }
    for (isize i = vectors_ * width; i < room_.length; ++i) {
      keys_[count_] = maker_.one(first_ + i * size_of<Key>);
      indices_[count_] = i;
      count_ += keys_[count_] >= least_ ? 1 : 0;
    }
    if (count_ > room_.k + room_.k / 2 + 24) {
      drop_surplus();
    }
    store_sorted();
  }

private:
  static constexpr isize width = lanes<Key>;
  static constexpr Key least_key = static_cast<Key>(~greatest_key<Key>);
  static_assert(width <= mask_word, "the scratch memory has that many to spare");

  STREW_INLINE vec<Key> keys_at(isize vector) const {
    return maker_.all(first_ + vector * width * size_of<Key>);
  }

  /// The first pass.
  Key find_least(isize block) const {
    isize count = 0;
    for (isize at = 0; at < vectors_; count += width) {
      vec<Key> best = splat(least_key);
      STREW_UNROLL(4)
      for (const isize end = std::min(at + block, vectors_); at < end; ++at) {
        const vec<Key> keys = keys_at(at);
        best = keys > best ? keys : best;
      }
      store(maxima_ + count, best);
    }
    return find_cut(maxima_, count, room_.k, room_.k / 4);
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
      std::uint64_t bits = nonzero_bits(flags) & UINT64_MAX >> (per_word - 1 - last) * width;
      Key* __restrict next_key = keys_ + count_;
      isize* __restrict next_index = indices_ + count_;
      count_ += std::popcount(bits);
      if (bits == UINT64_MAX) {
        for (isize i = 0; i < mask_word; ++i) {
          next_key[i] = keys[i];
          next_index[i] = at * width + i;
        }
        bits = 0;
      }
      for (; bits != 0; bits &= bits - 1) {
        const int i = std::countr_zero(bits);
        *next_key++ = keys[i];
        *next_index++ = at * width + i;
      }
      if (count_ > room_.most_candidates()) {
        drop_surplus();
      }
    }
  }

  /// Keeps `k` candidates or a few more. From here on, an element must beat the last of them, as an
  /// equal one comes later.
  STREW_NOINLINE void drop_surplus() {
    const Key cut = find_cut(keys_, count_, room_.k, room_.k / 4);
    is_open_ = cut < greatest_key<Key>;
    least_ = is_open_ ? static_cast<Key>(cut + 1) : cut;
    isize ties = room_.k - (is_open_ ? count_reaching(keys_, count_, least_) : 0);
    Key* __restrict keys = keys_;
    isize* __restrict indices = indices_;
    isize kept = 0;
    for (isize i = 0, count = count_; i < count; ++i) {
      const Key key = keys[i];
      keys[kept] = key;
      indices[kept] = indices[i];
      const isize is_tie = key == cut ? 1 : 0;
      kept += (key > cut ? 1 : 0) | (is_tie & (ties > 0 ? 1 : 0));
      ties -= is_tie;
    }
    count_ = kept;
  }

  void store_sorted() const {
    const std::uint64_t* places = sorting_;
    if (count_ <= most_counted<Key>) {
      sort_by_counting(keys_, count_, sorting_);
    } else {
      places = sort_by_radix(keys_, count_, sorting_);
    }
    const line_side out = out_;
    const bool has_all = count_ == room_.length;
    for (isize rank = 0, k = room_.k; rank < k; ++rank) {
      store_index(out.data + rank * out.step,
                  has_all ? static_cast<isize>(places[rank]) : indices_[places[rank]],
                  out.item_size);
    }
  }

  const top_k_room room_;
  const std::byte* const first_;
  line_side out_;
  const key_maker<Key, Kind> maker_;
  const isize vectors_;
  isize* const indices_;
  std::uint64_t* const sorting_;
  Key* const keys_;
  Key* const maxima_;
  Key least_ = least_key;
  isize count_ = 0;
  bool is_open_ = true;
};
