// The passes over a row of logits. They go a block at a time, and skip each block whose greatest
// logit is below their cut.

template <class Real>
class logit_row {
public:
  using key = key_of<Real>;

  /// `maxima` and `sums` have room for the blocks. `read` converts logits that are not `Real`.
  logit_row(const line_side& side, const std::byte* first, block_kernel read, key* maxima,
            std::uint64_t* sums)
      : first_(first), length_(side.length), step_(side.step), read_(read),
        is_direct_(side.item_size == size_of<Real> && step_ == size_of<Real>), maxima_(maxima),
        sums_(sums) {}

  isize length() const { return length_; }
  isize blocks() const { return (length_ + logit_block - 1) / logit_block; }
  key* maxima() const { return maxima_; }
  std::uint64_t sum_of(isize block) const { return sums_[block]; }

  Real at(isize i) const {
    Real logit;
    if (is_direct_) {
      return load_element<Real>(first_ + i * size_of<Real>);
    }
    read_({reinterpret_cast<std::byte*>(&logit),
           first_ + i * step_,
           {1, 0, 0},
           {1, size_of<Real>, step_}});
    return logit;
  }

  /// Finds the blocks' maxima, and returns the greatest key.
  STREW_NOINLINE key scan() const {
    const std::byte* first = first_;
    key* maxima = maxima_;
    vec<Real> sums{}; // keep a NaN, which a maximum would drop
    vec<key> best = splat<key>(-infinite_key<Real>);
    isize b = 0;
    // Most blocks become keys a vector at a time.
    for (const isize whole =
             is_vector && is_direct_ ? length_ / logit_block / lanes<key> * lanes<key> : 0;
         b < whole; ++b) {
      store_element(maxima + b,
                    greatest_in(first + b * logit_block * size_of<Real>, logit_block, sums));
    }
    for (isize done = 0; done < b; done += lanes<key>) {
      const vec<key> keys = rank_key<key, ranked_as::real>(load<key>(maxima + done),
                                                           splat(infinite_key<Real>), vec<key>{});
      store(maxima + done, keys);
      best = keys > best ? keys : best;
    }
    key greatest = greatest_lane(best);
    for (; b < blocks(); ++b) {
      padded_block buffer;
      const auto [logits, count] = block_at(b, buffer);
      maxima[b] = logit_key(greatest_in(logits, count, sums));
      greatest = std::max(greatest, maxima[b]);
    }
    // Huge logits can sum to NaN too.
    const bool may_hold_nan = any((as<key>(opaque(sums)) & greatest_key<key>) > infinite_key<Real>);
    for (isize i = 0; may_hold_nan && i < length_; ++i) {
      if (logit_key(at(i)) > infinite_key<Real>) {
        return greatest_key<key>;
      }
    }
    return greatest;
  }

  /// Stands in for `scan`, with the maxima that an earlier one found.
  key rescan(const std::byte* earlier) const {
    std::memcpy(maxima_, earlier, static_cast<std::size_t>(blocks()) * sizeof(key));
    return *std::max_element(maxima_, maxima_ + blocks());
  }

  /// A number that `count` logits or more reach, and few others do. There are that many blocks.
  Real reached_by(isize count) const {
    return logit_with<Real>(find_cut(maxima_, blocks(), count, count / 8));
  }

  /// Keeps the units of each block's logits from `cut` up, and returns their total.
  STREW_NOINLINE std::uint64_t weigh(const logit_scale<Real>& scale, Real cut) const {
    std::uint64_t total = 0;
    for (isize b = 0, least = logit_key(cut); b < blocks(); ++b) {
      total += sums_[b] =
          maxima_[b] < least ? 0 : weigh_block<false, false>(b, scale, cut, nullptr);
    }
    return total;
  }

  /// For one block. If it `Stores` the weights, there must be room for whole vectors.
  template <bool Stores, bool IsStrict = false>
  STREW_INLINE std::uint64_t weigh_block(isize number, const logit_scale<Real> scale, Real cut,
                                         [[maybe_unused]] std::byte* weights) const {
    padded_block buffer;
    const auto [logits, count] = block_at(number, buffer);
    weight_sum<Real> sum;
    vec<Real>
        weight{}; // is added a turn later, as the whole chain is too long for a CPU to overlap
    STREW_UNROLL(2)
    for (isize i = 0; i < count; i += lanes<Real>) {
      const vec<Real> next = load<Real>(logits + i * size_of<Real>);
      const vec<Real> made = weight_of<Real>(next, scale);
      sum.take(weight);
      if constexpr (IsStrict) {
        weight = next > cut ? made : vec<Real>{};
      } else {
        weight = next >= cut ? made : vec<Real>{};
      }
      if constexpr (Stores) {
        store(weights + i * size_of<Real>, weight);
      }
    }
    sum.take(weight);
    return sum.total(count + lanes<Real>);
  }

  /// How many logits reach `cut`.
  STREW_NOINLINE std::uint64_t count_from(Real cut) const {
    using word = bits_of<Real>;
    vec<word> reaching{};
    for (isize b = 0, least = logit_key(cut); b < blocks(); ++b) {
      if (maxima_[b] >= least) {
        padded_block buffer;
        const auto [logits, count] = block_at(b, buffer);
        vec<word> own{};
        STREW_UNROLL(4)
        for (isize i = 0; i < count; i += lanes<Real>) {
          own = load<Real>(logits + i * size_of<Real>) >= cut ? own + 1 : own;
        }
        reaching += own;
      }
    }
    return sum_of_lanes(reaching);
  }

  /// Lists the logits from `least` to `most` in order, with their `indices` unless that is null; or
  /// returns -1 if there are more than `room`.
  STREW_NOINLINE isize collect(Real least, Real most, Real* kept, std::uint32_t* indices,
                               isize room) const {
    isize found = 0;
    for (isize b = 0, least_key = logit_key(least); b < blocks(); ++b) {
      if (maxima_[b] < least_key) {
        continue;
      }
      padded_block buffer;
      const auto [logits, count] = block_at(b, buffer);
      alignas(64) std::uint8_t flags[logit_block];
      STREW_UNROLL(4)
      for (isize i = 0; i < (count + mask_word - 1) / mask_word * mask_word; i += lanes<Real>) {
        const vec<Real> next = load<Real>(logits + i * size_of<Real>);
        const vec<bits_of<Real>> reaches =
            next >= least ? splat<bits_of<Real>>(1) : vec<bits_of<Real>>{};
        store_narrowed<std::uint8_t>(flags + i, next <= most ? reaches : vec<bits_of<Real>>{});
      }
      for (isize first = 0; first < count; first += mask_word) {
        const std::byte* part = logits + first * size_of<Real>;
        std::uint64_t bits = nonzero_bits(flags + first);
        if (found + std::popcount(bits) > room) {
          return -1;
        }
        for (; bits != 0; bits &= bits - 1, ++found) {
          const int i = std::countr_zero(bits);
          kept[found] = load_element<Real>(part + i * size_of<Real>);
          if (indices != nullptr) {
            indices[found] = static_cast<std::uint32_t>(b * logit_block + first + i);
          }
        }
      }
    }
    return found;
  }

private:
  struct padded_block {
    alignas(64) Real logits[logit_block];
  };

  struct block_logits {
    const std::byte* first;
    isize count; // in whole vectors, after which -inf fills a word of flags
  };

  STREW_INLINE static Real greatest_in(const std::byte* logits, isize count, vec<Real>& sums) {
    vec<Real> best = load<Real>(logits);
    vec<Real> sum{};
    STREW_UNROLL(full_unroll)
    for (isize i = 0; i < count; i += 2 * lanes<Real>) {
      const vec<Real> one = load<Real>(logits + i * size_of<Real>);
      const vec<Real> other = load<Real>(logits + (i + lanes<Real>)*size_of<Real>);
      const vec<Real> greater = one > other ? one : other;
      best = greater > best ? greater : best;
      sum += one + other;
    }
    sums += sum;
    return greatest_lane(best);
  }

  STREW_INLINE block_logits block_at(isize number, padded_block& buffer) const {
    const isize first = number * logit_block;
    if (is_direct_ && first + logit_block <= length_) {
      return {first_ + first * size_of<Real>, logit_block};
    }
    return {reinterpret_cast<const std::byte*>(buffer.logits), gather(first, buffer.logits)};
  }

  STREW_NOINLINE isize gather(isize first, Real* logits) const {
    const isize count = std::min(logit_block, length_ - first);
    for (isize i = (count - 1) / mask_word * mask_word, end = i + mask_word;
         count % mask_word != 0 && i < end; i += lanes<Real>) {
      store(logits + i, splat(infinite_key<Real> | ~greatest_key<key>));
    }
    read_({reinterpret_cast<std::byte*>(logits),
           first_ + first * step_,
           {1, 0, 0},
           {count, size_of<Real>, step_}});
    return (count + lanes<Real> - 1) / lanes<Real> * lanes<Real>;
  }

  const std::byte* first_;
  isize length_;
  isize step_;
  block_kernel read_;
  bool is_direct_;
  key* maxima_;
  std::uint64_t* sums_;
};

/// A list of logits as a row, which is scanned.
template <class Real>
logit_row<Real> short_row(const Real* logits, isize count, key_of<Real>* maxima,
                          std::uint64_t* sums) { // NOLINT(readability-non-const-parameter)
  const logit_row<Real> row({nullptr, size_of<Real>, count, size_of<Real>, 0},
                            reinterpret_cast<const std::byte*>(logits), copy_block<sizeof(Real)>,
                            maxima, sums);
  static_cast<void>(row.scan());
  return row;
}
