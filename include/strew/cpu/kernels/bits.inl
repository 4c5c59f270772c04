// Kernels that read a mask of bits.

/// Writes `value` for each of 64 contiguous elements whose bit is set.
template <class Word>
STREW_INLINE void fill_word(std::byte* dst, std::uint64_t bits, Word value) {
  if constexpr (is_vector && lanes<Word> <= 8 * size_of<Word>) {
    static constexpr auto own_bits = [] {
      std::array<Word, lanes<Word>> all{};
      for (std::size_t lane = 0; lane < all.size(); ++lane) {
        all[lane] = static_cast<Word>(Word{1} << lane);
      }
      return all;
    }();
    const vec<Word> tested = load<Word>(own_bits.data());
    STREW_UNROLL(full_unroll)
    for (isize i = 0; i < mask_word; i += lanes<Word>) {
      std::byte* to = dst + i * size_of<Word>;
      const vec<Word> own = load<Word>(to);
      store(to, (splat(static_cast<Word>(bits >> i)) & tested) == tested ? splat(value) : own);
    }
  } else {
    fill_each(dst, bits, value);
  }
}

template <class Word>
void fill_by_bits(const host_input& mask, isize first, isize count, std::byte* dst,
                  const std::byte* value) {
  const std::uint64_t flip = mask.conversion->is_inverted ? UINT64_MAX : 0;
  const auto filler = load_element<Word>(value);
  isize done = std::min(-first & 7, count); // up to a whole byte
  fill_each(dst, few_bits(mask.data, first, done, flip), filler);
  for (const std::byte* next = mask.data + ((first + done) >> 3); done + mask_word <= count;
       done += mask_word, next += 8) {
    if (const std::uint64_t bits = load_element<std::uint64_t>(next) ^ flip; bits != 0) {
      fill_word(dst + done * size_of<Word>, bits, filler);
    }
  }
  fill_each(dst + done * size_of<Word>, few_bits(mask.data, first + done, count - done, flip),
            filler);
}
