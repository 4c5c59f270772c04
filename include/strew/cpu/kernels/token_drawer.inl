// One row's law, and what categorical and softmax make of it.

template <class Real>
class token_drawer {
public:
  using key = key_of<Real>;

  /// `row` has been scanned.
  token_drawer(const logit_row<Real>& row, key greatest, const sampling_options& options,
               const logit_room<Real>& room)
      : row_(row), room_(room), law_(logit_with<Real>(greatest), options), top_k_(options.top_k),
        cut_(law_.floor) {}

  STREW_NOINLINE isize draw(const stream_point& start) {
    if (!law_.is_greedy) {
      cut_by_top_k(true);
      std::uint64_t limit = 0;
      std::uint64_t total = 0;
      if (law_.rejects()) {
        total = row_.weigh(law_.scale, cut_);
        limit = law_.limit_of(total);
      } else {
        cut_by_top_p();
      }
      if (total == 0 || law_.likely > cut_) {
        cut_ = std::max(cut_, law_.likely);
        if (limit == 0 && !is_shortened_ && is_rarely_reached(cut_)) {
          shorten(true);
        }
        total = row_.weigh(law_.scale, cut_);
      }
      const one_lane::philox_source source(start.seed, start.stream);
      for (std::uint32_t attempt = 0; attempt < token_law<Real>::most_tries; ++attempt) {
        const isize token = locate(law_.target_of(total, source, start.position, attempt));
        if (limit == 0 || is_within(row_.at(token), limit)) {
          return index_of(token);
        }
      }
    }
    return index_of(first_greatest());
  }

  /// `write` converts to the type of `out`, which may be the row itself.
  STREW_NOINLINE void normalise(const line_side& out, std::byte* first, block_kernel write) {
    const isize only = law_.is_greedy ? first_greatest() : -1;
    if (only < 0) {
      cut_by_top_k(false);
      cut_by_top_p();
      cut_ = std::max(cut_, law_.likely);
    }
    // If the weights can wait in the result, each is worked out once.
    const bool keeps = only < 0 && out.item_size == size_of<Real> && out.step == size_of<Real>;
    const isize kept = keeps ? row_.length() / logit_block : 0;
    std::uint64_t total = 0;
    alignas(64) Real weights[logit_block];
    for (isize b = 0; only < 0 && b < row_.blocks(); ++b) {
      total += store_weights(b, b < kept ? first + b * logit_block * size_of<Real>
                                         : reinterpret_cast<std::byte*>(weights));
    }
    const Real inverse = only < 0 ? law_.inverse_of(total) : 1;
    scale(first, kept * logit_block, inverse);
    // The last block's weights are still at hand.
    for (isize b = row_.blocks() - 1; b >= kept; --b) {
      const isize count = std::min(logit_block, row_.length() - b * logit_block);
      auto* own = reinterpret_cast<std::byte*>(weights);
      if (only >= 0) {
        std::memset(own, 0, sizeof weights);
        weights[only % logit_block] = only / logit_block == b ? 1 : 0;
      } else if (b < row_.blocks() - 1) {
        store_weights(b, own);
      }
      scale(own, count, inverse);
      write({first + b * logit_block * out.step, own, {1, 0, 0}, {count, out.step, size_of<Real>}});
    }
  }

private:
  STREW_NOINLINE std::uint64_t store_weights(isize block, std::byte* weights) const {
    if (row_.maxima()[block] < logit_key(cut_)) {
      std::memset(weights, 0, logit_block * sizeof(Real));
      return 0;
    }
    return row_.template weigh_block<true>(block, law_.scale, cut_, weights);
  }

  STREW_INLINE static void scale(std::byte* weights, isize count, Real inverse) {
    STREW_UNROLL(4)
    for (isize i = 0; i < count; i += lanes<Real>) {
      store(weights + i * size_of<Real>,
            multiply(load<Real>(weights + i * size_of<Real>), splat(inverse)));
    }
  }

  isize index_of(isize token) const { return is_shortened_ ? indices_[token] : token; }

  bool is_rarely_reached(Real cut) const {
    const isize blocks = std::count_if(row_.maxima(), row_.maxima() + row_.blocks(),
                                       [least = logit_key(cut)](key own) { return own >= least; });
    return 2 * blocks < std::min(row_.blocks(), most_listed);
  }

  /// Returns the logits that reach the cut, if they are few, or else the row. If they `replace` it,
  /// all that follows works on them.
  logit_row<Real> shorten(bool replace) {
    const isize count = row_.collect(cut_, law_.greatest, few_, indices_, most_listed);
    const logit_row<Real> shorter =
        count < 0 ? row_ : short_row(few_, count, few_maxima_, few_sums_);
    is_shortened_ = replace && count >= 0;
    row_ = replace ? shorter : row_;
    return shorter;
  }

  void cut_by_top_k(bool may_shorten) {
    if (top_k_ <= 0 || top_k_ >= row_.length()) {
      return;
    }
    const bool is_small = top_k_ <= row_.blocks() && row_.length() > most_listed;
    cut_ = is_small ? std::max(cut_, row_.reached_by(top_k_)) : cut_;
    const logit_row<Real> searched = is_small ? shorten(may_shorten) : row_;
    cut_ = search(searched, static_cast<std::uint64_t>(top_k_), 0);
  }

  void cut_by_top_p() {
    if (law_.has_top_p()) {
      const std::uint64_t total = row_.weigh(law_.scale, cut_);
      cut_ = search(row_, law_.limit_of(total), total);
    }
  }

  STREW_NOINLINE Real search(const logit_row<Real>& row, std::uint64_t need,
                             std::uint64_t total) const {
    return cut_search<Real>(law_, room_, row).find(cut_, need, total);
  }

  isize first_greatest() const {
    isize i = 0;
    for (const key greatest = logit_key(law_.greatest);
         row_.maxima()[i / logit_block] != greatest;) {
      i += logit_block;
    }
    while (row_.at(i) < law_.greatest) {
      ++i;
    }
    return i;
  }

  /// The first token with which the units so far exceed `target`.
  isize locate(std::uint64_t target) const {
    isize block = 0;
    for (; target >= row_.sum_of(block); ++block) {
      target -= row_.sum_of(block);
    }
    alignas(64) Real weights[logit_block];
    store_weights(block, reinterpret_cast<std::byte*>(weights));
    for (isize first = 0;; first += lanes<Real>) {
      weight_sum<Real> sum;
      sum.take(load<Real>(weights + first));
      if (const std::uint64_t units = sum.total(lanes<Real>); target >= units) {
        target -= units;
        continue;
      }
      for (; target >= law_.units_in(weights[first]); ++first) {
        target -= law_.units_in(weights[first]);
      }
      return block * logit_block + first;
    }
  }

  /// Whether the logits above this one have fewer units than `limit`. It weighs only as many blocks
  /// as it takes to tell.
  STREW_NOINLINE bool is_within(Real logit, std::uint64_t limit) const {
    const key own = logit_key(logit);
    std::uint64_t unknown = 0;
    for (isize b = 0; b < row_.blocks(); ++b) {
      unknown += row_.maxima()[b] > own ? row_.sum_of(b) : 0;
    }
    std::uint64_t above = 0;
    for (isize b = 0; above < limit && above + unknown >= limit; ++b) {
      if (row_.maxima()[b] > own) {
        above += row_.template weigh_block<false, true>(b, law_.scale, logit, nullptr);
        unknown -= row_.sum_of(b);
      }
    }
    return above < limit;
  }

  logit_row<Real> row_;
  const logit_room<Real>& room_;
  const token_law<Real> law_;
  const isize top_k_;
  Real cut_;
  bool is_shortened_ = false;
  Real few_[most_listed];
  std::uint32_t indices_[most_listed];
  key few_maxima_[most_listed / logit_block];
  std::uint64_t few_sums_[most_listed / logit_block];
};
