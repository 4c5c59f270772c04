// Selecting and sorting in a list of signed integers, at a cost that their order does not change.
// A list has room for one more vector.

/// How many keys are `least` or more. What fills up the last vector must not be.
template <class Key>
STREW_INLINE isize count_reaching(const Key* keys, isize count, Key least) {
  using word = std::make_unsigned_t<Key>;
  constexpr isize most = 255 * lanes<Key>; // that a byte can count
  isize total = 0;
  for (isize at = 0; at < count;) {
    vec<word> reaching{};
    STREW_UNROLL(2)
    for (const isize end = std::min(at + most, count); at < end; at += lanes<Key>) {
      reaching = static_cast<vec<word>>(
          reaching + (load<Key>(keys + at) < least ? vec<word>{} : splat<word>(1)));
    }
    word each[lanes<Key>];
    store(each, reaching);
    std::uint32_t sum = 0;
    for (const word lane : each) {
      sum += static_cast<std::uint32_t>(lane);
    }
    total += sum;
  }
  return total;
}

template <class Key>
struct key_range {
  std::uint64_t below_greatest(Key key) const {
    return static_cast<std::uint64_t>(std::int64_t{greatest}) -
           static_cast<std::uint64_t>(std::int64_t{key});
  }

  Key least;
  Key greatest;
};

template <class Key>
STREW_NOINLINE key_range<Key> range_of(Key* keys, isize count) {
  vec<Key> least = splat(keys[0]);
  vec<Key> greatest = least;
  store(keys + count, least);
  for (isize at = 0; at < count; at += lanes<Key>) {
    const vec<Key> next = load<Key>(keys + at);
    least = next < least ? next : least;
    greatest = next > greatest ? next : greatest;
  }
  Key each[2][lanes<Key>];
  store(each[0], least);
  store(each[1], greatest);
  key_range<Key> range{keys[0], keys[0]};
  for (isize lane = 0; lane < lanes<Key>; ++lane) {
    range.least = each[0][lane] < range.least ? each[0][lane] : range.least;
    range.greatest = each[1][lane] > range.greatest ? each[1][lane] : range.greatest;
  }
  return range;
}

/// By bisection: a number that at least `k` keys reach, and no more than `k + spare` exceed.
template <class Key>
STREW_NOINLINE Key find_cut(Key* keys, isize count, isize k, isize spare) {
  key_range<Key> range = range_of(keys, count);
  store(keys + count, splat(range.least));
  if (k == 1) {
    return range.greatest;
  }
  for (Key tried = range.greatest; range.least < range.greatest;
       tried = static_cast<Key>(range.greatest -
                                static_cast<std::int64_t>(range.below_greatest(range.least) / 2))) {
    const isize reaching = count_reaching(keys, count, tried);
    if (reaching >= k && reaching <= k + spare) {
      return tried;
    }
    range.least = reaching < k ? range.least : tried;
    range.greatest = reaching < k ? static_cast<Key>(tried - 1) : range.greatest;
  }
  return range.least;
}

/// Up to this many keys are put in order by counting, which has no branch to mispredict.
template <class Key>
inline constexpr isize most_counted = is_vector ? 120 - 40 * isize{sizeof(Key) == 8} : 24;

/// Lists the places of the keys from the greatest down, and those of equal ones in order.
template <class Key>
STREW_NOINLINE void sort_by_counting(Key* keys, isize count, std::uint64_t* places) {
  static constexpr auto numbers = [] {
    std::array<Key, 128> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = static_cast<Key>(i);
    }
    return all;
  }();
  Key ranks[128];
  store(keys + count, vec<Key>{});
  for (isize i = 0; i < count; i += lanes<Key>) {
    const vec<Key> own = load<Key>(keys + i);
    const vec<Key> place = load<Key>(numbers.data() + i);
    vec<Key> rank{};
    for (isize j = 0; j < count; ++j) {
      const vec<Key> other = splat(keys[j]);
      const auto is_before =
          other > own || (other == own && splat(numbers[static_cast<std::size_t>(j)]) < place);
      rank = static_cast<vec<Key>>(rank + (is_before ? splat<Key>(1) : vec<Key>{}));
    }
    store(ranks + i, rank);
  }
  for (isize i = 0; i < count; ++i) {
    places[static_cast<isize>(ranks[i])] = static_cast<std::uint64_t>(i);
  }
}

/// The same for any number, by radix. `memory` has the sorter's `words_for(count)`. Returns where
/// in it they are.
template <class Key>
STREW_NOINLINE const std::uint64_t* sort_by_radix(Key* keys, isize count, std::uint64_t* memory) {
  const key_range<Key> range = range_of(keys, count);
  const int bits = 64 - std::countl_zero(range.below_greatest(range.least) | 1);
  radix_sorter sorter(memory, count);
  for (int done = 0; done < bits; done += sorter.bits_at_once()) {
    for (isize i = 0; i < count; ++i) {
      const std::uint64_t place = done == 0 ? static_cast<std::uint64_t>(i) : sorter.items()[i];
      sorter.set(i, range.below_greatest(keys[place]) >> done, place);
    }
    sorter.sort(bits - done);
  }
  return sorter.items();
}
