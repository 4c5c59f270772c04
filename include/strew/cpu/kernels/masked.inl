// Kernels over a contiguous mask, which they read as words of 64 bits.

/// One bit for each of the next 64 mask bytes, of which only `left` may exist.
STREW_INLINE std::uint64_t mask_bits(const std::byte* mask, isize left) {
  return left >= mask_word ? nonzero_bits(mask) : one_lane::nonzero_bits(mask, left);
}

inline isize count_mask(const std::byte* mask, isize length) {
  isize count = 0;
  for (; length >= mask_word; length -= mask_word, mask += mask_word) {
    count += std::popcount(nonzero_bits(mask));
  }
  return length == 0 ? count : count + std::popcount(one_lane::nonzero_bits(mask, length));
}

/// Calls `visit(first, length)` for each run of true bytes.
inline void visit_runs(const std::byte* mask, isize length,
                       function_ref<void(isize, isize)> visit) {
  isize first = -1;
  for (isize at = 0; at < length; at += mask_word) {
    const std::uint64_t bits = mask_bits(mask + at, length - at);
    for (std::uint64_t edges = bits ^ (bits << 1 | (first >= 0 ? 1U : 0U)); edges != 0;
         edges &= edges - 1) {
      const isize edge = at + std::countr_zero(edges);
      if (first >= 0) {
        visit(first, edge - first);
      }
      first = first >= 0 ? -1 : edge;
    }
  }
  if (first >= 0) {
    visit(first, length - first);
  }
}

/// For each pattern of mask bits, the `order` that makes one lookup carry out the move.
template <std::size_t Size, masked_move Move>
struct lookup_table {
  static constexpr std::size_t width = shuffles<Size>::width;
  static constexpr std::size_t pieces = Size / shuffles<Size>::unit;

  constexpr lookup_table() {
    for (std::size_t bits = 0; bits < std::size_t{1} << width; ++bits) {
      for (std::int8_t& piece : order[bits]) {
        piece = -1;
      }
      for (std::size_t lane = 0, rank = 0; lane < width; rank += bits >> lane & 1, ++lane) {
        const std::size_t to = Move == masked_move::compress ? rank : lane;
        const std::size_t from = Move == masked_move::expand ? rank : lane;
        for (std::size_t piece = 0; piece < pieces * (bits >> lane & 1); ++piece) {
          order[bits][to * pieces + piece] = static_cast<std::int8_t>(from * pieces + piece);
        }
      }
    }
  }

  alignas(16) std::int8_t order[std::size_t{1} << width][width * pieces] = {};
};

/// Moves the 64 elements of one mask word without a branch. It touches up to one lookup's width
/// past the last selected element of the packed side.
template <std::size_t Size, masked_move Move>
STREW_INLINE void move_by_lookup(std::byte* dst, const std::byte* src, std::uint64_t bits) {
  static constexpr lookup_table<Size, Move> table;
  constexpr std::size_t width = shuffles<Size>::width;
  STREW_UNROLL(8)
  for (std::size_t lane = 0; lane < mask_word; lane += width) {
    const std::uint64_t pattern = bits >> lane & ((1U << width) - 1);
    shuffles<Size>::template move<Move != masked_move::compress>(dst, src, table.order[pattern]);
    const auto selected = static_cast<std::size_t>(std::popcount(pattern));
    dst += (Move == masked_move::compress ? selected : width) * Size;
    src += (Move == masked_move::expand ? selected : width) * Size;
  }
}

/// Moves the selected cells of one mask word one by one. A cell has `Size` bytes, or if it
/// `Overlaps` up to twice as many. A `Size` of 0 is for any cell.
template <std::size_t Size, masked_move Move, bool Overlaps = false>
STREW_INLINE void move_by_bit(std::byte* dst, const std::byte* src, std::uint64_t bits,
                              block_axis cells, isize cell_bytes) {
  for (isize packed = 0; bits != 0; bits &= bits - 1, ++packed) {
    const isize spread = std::countr_zero(bits);
    std::byte* to = dst + (Move == masked_move::compress ? packed : spread) * cells.dst_step;
    const std::byte* from = src + (Move == masked_move::expand ? packed : spread) * cells.src_step;
    if constexpr (Size == 0) {
      copy_bytes(to, from, cell_bytes);
    } else if constexpr (Overlaps) {
      copy_ends<Size>(to, from, cell_bytes);
    } else {
      std::memcpy(to, from, Size);
    }
  }
}

template <std::size_t Size, masked_move Move>
void move_masked(const masked_cells& work) {
  const auto [first_dst, first_src, mask, cells, selected, cell_bytes] = work;
  constexpr auto size = static_cast<isize>(Size);
  // Decided once for all words: a choice for each would be mispredicted.
  [[maybe_unused]] const bool dense = cells.dst_step == size && cells.src_step == size &&
                                      selected * (size < 8 ? 16 : 8) > cells.extent;
  isize packed = 0;
  for (isize at = 0; at < cells.extent; at += mask_word) {
    const std::uint64_t bits = mask_bits(mask + at, cells.extent - at);
    std::byte* dst = first_dst + (Move == masked_move::compress ? packed : at) * cells.dst_step;
    const std::byte* src = first_src + (Move == masked_move::expand ? packed : at) * cells.src_step;
    packed += std::popcount(bits);
    if constexpr (shuffles<Size>::available) {
      if (dense && at + mask_word <= cells.extent &&
          packed + isize{shuffles<Size>::width} <= selected) {
        move_by_lookup<Size, Move>(dst, src, bits);
        continue;
      }
    }
    if (is_vector && bits == UINT64_MAX) {
      const block_axis line = cell_bytes == size
                                  ? block_axis{mask_word, cells.dst_step, cells.src_step}
                                  : block_axis{mask_word * cell_bytes / size, size, size};
      apply_rows<copier<Size>>({dst, src, {1, 0, 0}, line});
    } else if (cell_bytes == size) {
      move_by_bit<Size, Move>(dst, src, bits, cells, size);
    } else if (is_vector && cell_bytes > 2 * size && cell_bytes <= 4 * size) { // such as a pixel
      move_by_bit<2 * Size, Move, true>(dst, src, bits, cells, cell_bytes);
    } else {
      move_by_bit<0, Move>(dst, src, bits, cells, cell_bytes);
    }
  }
}
