// Finds the cut of `top_k` or `top_p` with no sort of the row. A sample tells where the cut may be,
// and a pass on either side of that leaves a range with few logits. Those become a shorter row,
// until one is short enough to sort.

template <class Real>
class cut_search {
public:
  using key = key_of<Real>;
  using row_type = logit_row<Real>;

  cut_search(const token_law<Real>& law, const logit_room<Real>& room) : law_(law), room_(room) {}

  /// The greatest logit from `least` up that `need` logits reach; or if `total` is not 0, that
  /// logits with so many of that many units reach. Without one, it is `least`.
  STREW_NOINLINE Real find(row_type row, Real least, std::uint64_t need, std::uint64_t total) {
    weighs_ = total != 0;
    range_ = {logit_key(least), logit_key(law_.greatest), need, total};
    for (int round = 0, turn = 0; range_.least < range_.most && row.length() > most_sorted;
         ++round) {
      const isize sampled = take_sample(row, round);
      const isize stride = row.length() / most_sorted;
      const isize room = std::min(room_.capacity[turn], std::max(row.length() / 4, most_sorted));
      const isize found =
          sampled * stride > room * 7 / 8
              ? -1
              : row.collect(logit_with<Real>(range_.least), logit_with<Real>(range_.most),
                            room_.lists[turn], nullptr, room);
      if (found >= 0) {
        row = short_row(room_.lists[std::exchange(turn, 1 - turn)], found, room_.list_maxima,
                        room_.list_sums);
        const std::uint64_t above = std::exchange(range_.above, 0);
        range_.need -= above;
        range_.reaching -= weighs_ ? above : 0;
        round = 0;
      } else {
        split_at(row, round < 8 && sampled > 0 ? likely_pivot(sampled, stride, room) : middle());
      }
    }
    return logit_with<Real>(range_.least < range_.most ? finish(row) : range_.least);
  }

private:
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

  /// One logit from each of `most_sorted` parts of the row. Returns how many lie in the range.
  isize take_sample(const row_type& row, int round) {
    const auto stride = static_cast<std::uint64_t>(row.length() / most_sorted);
    isize count = 0;
    for (std::uint64_t part = 0; part < most_sorted; ++part) {
      const std::uint64_t within =
          (scrambled(part + static_cast<std::uint64_t>(round) * most_sorted) >> 32) * stride >> 32;
      count = keep_in_range(logit_key(row.at(static_cast<isize>(part * stride + within))), count);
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

  /// A little beyond the sample's cut, on the side that has more logits.
  key likely_pivot(isize count, isize stride, isize room) {
    const std::uint64_t* order = sort(count);
    const auto each = static_cast<std::uint64_t>(stride);
    auto rank = static_cast<isize>((range_.need - range_.above) / each);
    if (weighs_) { // from the bottom, as a sample misses the few heavy logits
      rank = count - 1;
      for (std::uint64_t below = 0; rank > 0 && (below += amount_of(keys_[order[rank]])) <
                                                    (range_.reaching - range_.need) / each;) {
        --rank;
      }
    }
    const isize margin = room / stride * 2 / 5 + 1;
    rank = std::clamp<isize>(2 * rank < count ? rank + margin : rank - margin, 0, count - 1);
    return std::max(keys_[order[rank]], static_cast<key>(range_.least + 1));
  }

  void split_at(const row_type& row, key pivot) {
    const Real cut = logit_with<Real>(pivot);
    const std::uint64_t amount = weighs_ ? row.weigh(law_.scale, cut) : row.count_from(cut);
    if (amount >= range_.need) {
      range_.least = pivot;
      range_.reaching = amount;
    } else {
      range_.most = static_cast<key>(pivot - 1);
      range_.above = amount;
    }
  }

  key finish(const row_type& row) {
    Real logits[most_sorted];

    const isize count = row.collect(logit_with<Real>(range_.least), logit_with<Real>(range_.most),
                                    logits, nullptr, most_sorted);
    for (isize i = 0; i < count; ++i) {
      keys_[i] = logit_key(logits[i]);
    }
    const std::uint64_t* order = sort(count);
    std::uint64_t amount = range_.above;
    for (isize rank = 0; rank < count; ++rank) {
      if ((amount += amount_of(keys_[order[rank]])) >= range_.need) {
        return keys_[order[rank]];
      }
    }
    return range_.least;
  }

  const token_law<Real>& law_;
  const logit_room<Real>& room_;
  bool weighs_;
  key_bounds range_;
  key keys_[most_sorted + mask_word];
  std::uint64_t order_[2 * most_sorted + 1024]; // as the radix sort needs
};
