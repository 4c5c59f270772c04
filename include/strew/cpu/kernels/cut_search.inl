// Finds the cut of `top_k` or `top_p` with no sort of the row. A sample tells between which two
// logits the cut may be. One pass measures what lies above them, and another lists what lies
// between. That becomes a shorter row, until one is short enough to sort.

template <class Real>
class cut_search {
public:
  using key = key_of<Real>;
  using row_type = logit_row<Real>;

  cut_search(const token_law<Real>& law, const logit_room<Real>& room, const row_type& row)
      : law_(law), room_(room), row_(row) {}

  /// The greatest logit from `least` up that `need` logits reach; or if `total` is not 0, that
  /// logits with so many of that many units reach. Without one, it is `least`.
  STREW_NOINLINE Real find(Real least, std::uint64_t need, std::uint64_t total) {
    weighs_ = total != 0;
    range_ = {logit_key(least), logit_key(law_.greatest), need, total};
    if (weighs_ && row_.blocks() >= 4 * few_blocks) { // a model puts most weight on a few tokens
      static_cast<void>(try_from(logit_key(row_.reached_by(few_blocks)), most_listed));
    }
    for (int round = 0; range_.least < range_.most && row_.length() > most_sorted; ++round) {
      const isize length = row_.length();
      narrow(round);
      round = row_.length() < length ? -1 : round;
    }
    return logit_with<Real>(range_.least < range_.most ? finish() : range_.least);
  }

private:
  static constexpr isize few_blocks = 32;

  /// The cut lies from `least` to `most`.
  struct key_bounds {
    key least;
    key most;
    std::uint64_t need;
    std::uint64_t reaching;  // the units from `least` up
    std::uint64_t above = 0; // the amount beyond `most`
  };

  std::uint64_t amount_of(key logit) const {
    return weighs_ ? law_.units_of(logit_with<Real>(logit)) : 1;
  }

  key middle() const {
    return static_cast<key>(
        range_.most -
        static_cast<key>(key_range<key>{range_.least, range_.most}.below_greatest(range_.least) /
                         2));
  }

  STREW_INLINE isize keep_in_range(key logit, isize count) {
    keys_[count] = logit;
    return count + (logit >= range_.least && logit <= range_.most ? 1 : 0);
  }

  isize sample_size() const {
    return row_.length() > longest_short_row ? most_listed : most_sorted;
  }

  /// One logit from each of so many parts of the row. Returns how many lie in the range.
  isize take_sample(int round) {
    const auto parts = static_cast<std::uint64_t>(sample_size());
    const std::uint64_t stride = (static_cast<std::uint64_t>(row_.length()) << 16) / parts;
    isize count = 0;
    for (std::uint64_t part = 0; part < parts; ++part) {
      const std::uint64_t within =
          (scrambled(part + static_cast<std::uint64_t>(round) * parts) >> 48) * stride >> 16;
      count = keep_in_range(logit_key(row_.at(static_cast<isize>((part * stride + within) >> 16))),
                            count);
    }
    return count;
  }

  const std::uint64_t* sort(isize count) {
    if (count > most_counted<key>) {
      return sort_by_radix(keys_, count, order_);
    }
    sort_by_counting(keys_, count, order_);
    return order_;
  }

  /// Makes the range smaller, or the row. After a few rounds in which samples have misled it, it
  /// halves the range.
  void narrow(int round) {
    const isize room = list_room(row_.length());
    const isize fitting = room * 7 / 8 * sample_size() / row_.length(); // of the sample
    const isize count = take_sample(round);
    if (count <= fitting && try_from(range_.least, room)) {
      return;
    }
    if (count == 0 || round >= 8) {
      return split_at(middle());
    }
    const std::uint64_t* order = sort(count);
    const isize rank = likely_rank(order, count);
    const isize margin = fitting * 2 / 5 + 1;
    const key low = keys_[order[std::min(rank + margin, count - 1)]];
    const key high = rank > margin ? keys_[order[rank - margin]] : range_.most;
    if (high < range_.most) {
      split_at(static_cast<key>(high + 1));
    }
    const isize between =
        std::count_if(keys_, keys_ + count, [&](key own) { return own >= low && own <= high; });
    if (range_.most == high && range_.least < high && (between > fitting || !try_from(low, room))) {
      split_at(std::max(low, static_cast<key>(range_.least + 1)));
    }
  }

  /// What a sample has of an amount of the row.
  std::uint64_t sampled(std::uint64_t amount) const {
    const auto parts = static_cast<std::uint64_t>(sample_size());
    const auto length = static_cast<std::uint64_t>(row_.length());
    return weighs_ ? amount / length * parts : amount * parts / length;
  }

  /// The place of the cut in a sorted sample.
  isize likely_rank(const std::uint64_t* order, isize count) const {
    if (!weighs_) {
      return std::min(static_cast<isize>(sampled(range_.need - range_.above)), count - 1);
    }
    isize rank = count - 1; // from the bottom, as a sample misses the few heavy logits
    const std::uint64_t surplus = sampled(range_.reaching - range_.need);
    for (std::uint64_t below = 0; rank > 0 && (below += amount_of(keys_[order[rank]])) < surplus;) {
      --rank;
    }
    return rank;
  }

  /// Takes the amount from `pivot` up, and returns whether the cut lies there.
  bool learn(key pivot, std::uint64_t amount) {
    if (amount >= range_.need || pivot == range_.least) {
      range_.least = pivot;
      range_.reaching = amount;
      return true;
    }
    range_.most = static_cast<key>(pivot - 1);
    range_.above = amount;
    return false;
  }

  void split_at(key pivot) {
    const Real cut = logit_with<Real>(pivot);
    learn(pivot, weighs_ ? row_.weigh(law_.scale, cut) : row_.count_from(cut));
  }

  /// Lists the range from `low` up, and returns whether there was room. If the cut is in that list,
  /// it becomes the row.
  bool try_from(key low, isize room) {
    low = std::max(low, range_.least);
    Real* list = room_.lists[turn_];
    const isize found =
        row_.collect(logit_with<Real>(low), logit_with<Real>(range_.most), list, nullptr, room);
    if (found < 0) {
      return false;
    }
    const row_type listed = short_row(list, found, room_.list_maxima[turn_], room_.list_sums);
    const std::uint64_t amount = weighs_ ? listed.weigh(law_.scale, logit_with<Real>(low))
                                         : static_cast<std::uint64_t>(found);
    if (learn(low, range_.above + amount)) {
      range_.need -= std::exchange(range_.above, 0);
      range_.reaching = amount;
      row_ = listed;
      turn_ = 1 - turn_;
    }
    return true;
  }

  key finish() {
    Real logits[most_sorted];

    const isize count = row_.collect(logit_with<Real>(range_.least), logit_with<Real>(range_.most),
                                     logits, nullptr, most_sorted);
    for (isize i = 0; i < count; ++i) {
      keys_[i] = logit_key(logits[i]);
    }
    const std::uint64_t* order = sort(count);
    std::uint64_t amount = range_.above;
    for (isize rank = 0; rank < count; ++rank) {
      amount += amount_of(keys_[order[rank]]);
      if (amount >= range_.need) {
        return keys_[order[rank]];
      }
    }
    return range_.least;
  }

  const token_law<Real>& law_;
  const logit_room<Real>& room_;
  row_type row_;
  int turn_ = 0; // of the list that is free
  bool weighs_;
  key_bounds range_;
  key keys_[most_listed + mask_word];
  std::uint64_t order_[2 * most_listed + 1024]; // as the radix sort needs
};
