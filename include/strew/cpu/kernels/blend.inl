// Assignment where a mask is true, along contiguous lines.

/// Whole vectors of a contiguous line, from `first` to before `end`.
template <class Word, bool Fills>
STREW_INLINE void blend_vectors(std::byte* dst, const std::byte* src, const std::byte* mask,
                                vec<Word> repeated, isize first, isize end) {
  STREW_UNROLL(8)
  for (isize i = first; i < end; i += lanes<Word>) {
    vec<Word> flags;
    if constexpr (sizeof(Word) == 1) {
      flags = load<Word>(mask + i);
    } else {
      flags = load_widened<Word, std::uint8_t>(mask + i);
    }
    const vec<Word> value = Fills ? repeated : load<Word>(src + i * size_of<Word>);
    std::byte* to = dst + i * size_of<Word>;
    const vec<Word> own = load<Word>(to);
    store(to, flags == 0 ? own : value);
  }
}

/// For contiguous rows of one vector or more. A word of the mask that is all false leaves its
/// memory untouched.
template <class Word, bool Fills>
STREW_INLINE void blend_contiguous(const blend_block& work) {
  auto [dst, src, mask, rows, cols] = work;
  const isize last = cols.extent - lanes<Word>;
  for (isize r = 0; r < rows.extent; ++r) {
    const std::byte* from = src + r * rows.src_step;
    const std::byte* flags = mask + r * rows.guide_step;
    std::byte* to = dst + r * rows.dst_step;
    const vec<Word> repeated = splat(load_element<Word>(from));
    isize at = 0;
    for (; at + mask_word <= cols.extent; at += mask_word) {
      if (nonzero_bits(flags + at) != 0) {
        blend_vectors<Word, Fills>(to + at * size_of<Word>,
                                   Fills ? from : from + at * size_of<Word>, flags + at, repeated,
                                   0, mask_word);
      }
    }
    // The last vector may overlap the one before.
    for (; at < cols.extent; at += lanes<Word>) {
      const isize first = std::min(at, last);
      blend_vectors<Word, Fills>(to, from, flags, repeated, first, first + 1);
    }
  }
}

/// Returns false for a block that has no such lines of a vector or more.
template <std::size_t Size>
STREW_INLINE bool blend_lines([[maybe_unused]] const blend_block& work) {
  if constexpr (is_vector && 8 % Size == 0) {
    using word = unsigned_of_size<Size>;
    const guided_axis& cols = work.cols;
    if (cols.guide_step == 1 && cols.dst_step == size_of<word> && cols.extent >= lanes<word> &&
        (cols.src_step == 0 || cols.src_step == size_of<word>)) {
      cols.src_step == 0 ? blend_contiguous<word, true>(work) : blend_contiguous<word, false>(work);
      return true;
    }
  }
  return false;
}
