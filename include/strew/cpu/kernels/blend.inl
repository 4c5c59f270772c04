// Assignment where a mask is true.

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

/// Copies `cell` for each true byte of a contiguous mask.
template <std::size_t Size>
STREW_INLINE void blend_cells(std::byte* dst, const std::byte* src, const std::byte* mask,
                              guided_axis cells, block_axis cell) {
  for (isize at = 0; at < cells.extent; at += mask_word) {
    std::byte* to = dst + at * cells.dst_step;
    const std::byte* from = src + at * cells.src_step;
    std::uint64_t bits = mask_bits(mask + at, cells.extent - at);
    if (cell.extent == 1 && ~bits == 0) {
      copier<Size>::line(to, from, {mask_word, cells.dst_step, cells.src_step});
      continue;
    }
    for (; cell.extent == 1 && bits != 0; bits &= bits - 1) {
      const isize i = std::countr_zero(bits);
      copier<Size>::one(to + i * cells.dst_step, from + i * cells.src_step);
    }
    for (; bits != 0; bits &= bits - 1) {
      const isize i = std::countr_zero(bits);
      cell.extent <= short_line
          ? apply_short<copier<Size>>(to + i * cells.dst_step, from + i * cells.src_step, cell)
          : copier<Size>::line(to + i * cells.dst_step, from + i * cells.src_step, cell);
    }
  }
}

template <std::size_t Size>
void blend(const blend_block& work) {
  const auto& [dst, src, mask, rows, cols] = work;
  if constexpr (is_vector && 8 % Size == 0) {
    using word = unsigned_of_size<Size>;
    if (cols.guide_step == 1 && cols.dst_step == size_of<word> && cols.extent >= lanes<word>) {
      if (cols.src_step == 0) {
        return blend_contiguous<word, true>(work);
      }
      if (cols.src_step == size_of<word>) {
        return blend_contiguous<word, false>(work);
      }
    }
  }
  const bool has_cells = cols.guide_step == 0;
  const block_axis cell{has_cells ? cols.extent : 1, cols.dst_step, cols.src_step};
  const bool are_rows_cells = has_cells && rows.guide_step == 1;
  guided_axis cells = are_rows_cells ? rows : cols;
  cells.extent = has_cells && !are_rows_cells ? 1 : cells.extent;
  for (isize r = 0; r < (are_rows_cells ? 1 : rows.extent); ++r) {
    blend_cells<Size>(dst + r * rows.dst_step, src + r * rows.src_step, mask + r * rows.guide_step,
                      cells, cell);
  }
}
