/// The high half of a word times the count, unless the low half shows that the word is one of the
/// few that would make some numbers likelier. After Lemire, "Fast random integer generation in an
/// interval". The working type is the word: 32 bits if they hold the count, and else 64.
template <>
struct law<distribution::randint> {
  /// The op works these out from its bounds. `low` is split, as it may not fit a word.
  static constexpr parameter_rule parameters[] = {{"count", allowed::anything},
                                                  {"2^bits mod count", allowed::anything},
                                                  {"low", allowed::anything},
                                                  {"low >> 32", allowed::anything}};
  static constexpr bool may_reject = true;
  static constexpr bool is_cheap = true;

  template <class Word>
  STREW_INLINE STREW_ANYWHERE static vec<Word> of(vec<Word> random) {
    return random;
  }

  template <class Word>
  using draws = standards<standard_from_word<law, Word, domain::randint32, domain::randint64>>;

  template <class T, class Word>
  STREW_INLINE STREW_ANYWHERE static attempt<Word> sample(vec<Word> random, vec<Word> count,
                                                          vec<Word> surplus, vec<Word> /*low*/ = {},
                                                          vec<Word> /*top*/ = {}) {
    vec<Word> high;
    vec<Word> low;
    if constexpr (sizeof(Word) == 4) {
      multiply_wide(random, count, high, low);
    } else {
      const vec<Word> left = random & UINT32_MAX;
      const vec<Word> right = count & UINT32_MAX;
      const vec<Word> middle = (random >> 32) * right + (left * right >> 32);
      high = (random >> 32) * (count >> 32) + (middle >> 32) +
             (((middle & UINT32_MAX) + left * (count >> 32)) >> 32);
      low = random * count;
    }
    return {high, low < surplus ? splat<Word>(1) : vec<Word>{}};
  }

  template <class T, class Word, class... Parameters>
  STREW_INLINE STREW_ANYWHERE static attempt<Word> retry(vec<Word> first, vec<Word> /*second*/,
                                                         Parameters... given) {
    return sample<T, Word>(first, given...);
  }

  template <class T, class V>
  STREW_INLINE STREW_ANYWHERE static void store(void* out, V above_low, V /*count*/, V /*surplus*/,
                                                V low, V top) {
    using Word =
        std::conditional_t<std::same_as<V, vec<std::uint32_t>>, std::uint32_t, std::uint64_t>;
    if constexpr (sizeof(T) == 8 && sizeof(Word) == 4) {
      for (isize at = 0; at < lanes<Word>; at += lanes<T>) {
        const vec<T> part = widened_lanes<T>(above_low, at) +
                            (widened_lanes<T>(low, at) | widened_lanes<T>(top, at) << 32);
        std::memcpy(static_cast<std::byte*>(out) + at * 8, &part, sizeof part);
      }
    } else {
      store_converted<T>(out, above_low + low);
    }
  }

private:
  template <class T, class V>
  STREW_INLINE STREW_ANYWHERE static vec<T> widened_lanes(const V& words, isize first) {
    return load_widened<T, std::uint32_t>(reinterpret_cast<const std::byte*>(&words) + first * 4);
  }
};
