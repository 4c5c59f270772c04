// Copy, fill and transpose: the only kernels that see arbitrary strides on both sides.

inline constexpr isize vector_bytes = 8 * lanes<std::uint64_t>;

/// Copies between `Bytes` and twice as many bytes, as two moves that may overlap.
template <std::size_t Bytes>
STREW_INLINE void copy_ends(std::byte* dst, const std::byte* src, isize bytes) {
  std::memcpy(dst, src, Bytes);
  std::memcpy(dst + bytes - Bytes, src + bytes - Bytes, Bytes);
}

/// `memcpy` of one byte or more, without the call for short lines.
STREW_INLINE void copy_bytes(std::byte* dst, const std::byte* src, isize bytes) {
  if (bytes > 32 * vector_bytes) {
    std::memcpy(dst, src, static_cast<std::size_t>(bytes));
  } else if (bytes >= vector_bytes) {
    const isize last = bytes - vector_bytes;
    for (isize at = 0; at < last; at += vector_bytes) {
      store(dst + at, load<std::uint64_t>(src + at));
    }
    store(dst + last, load<std::uint64_t>(src + last));
  } else if (bytes >= 16) {
    copy_ends<16>(dst, src, bytes);
  } else if (bytes >= 8) {
    copy_ends<8>(dst, src, bytes);
  } else if (bytes >= 4) {
    copy_ends<4>(dst, src, bytes);
  } else if (bytes >= 2) {
    copy_ends<2>(dst, src, bytes);
  } else {
    *dst = *src;
  }
}

/// Fills at least one vector's worth of contiguous elements.
template <std::size_t Size>
void fill_vectors(std::byte* dst, const std::byte* item, isize bytes) {
  vec<std::uint64_t> pattern;
  if constexpr (Size <= 8) {
    using word = unsigned_of_size<Size>;
    pattern = splat<std::uint64_t>(load_element<word>(item) * (UINT64_MAX / static_cast<word>(-1)));
  } else {
    std::byte repeated[vector_bytes];
    for (std::size_t at = 0; at < sizeof repeated; at += Size) {
      std::memcpy(repeated + at, item, Size);
    }
    pattern = load<std::uint64_t>(repeated);
  }
  store(dst, pattern);
  // Whole elements up to a vector boundary, so that later stores do not straddle cache lines.
  auto at = static_cast<isize>(-reinterpret_cast<std::uintptr_t>(dst) % vector_bytes / Size * Size);
#pragma GCC unroll 2
  for (; at < bytes - vector_bytes; at += vector_bytes) {
    store(dst + at, pattern);
  }
  store(dst + bytes - vector_bytes, pattern);
}

template <std::size_t Size>
[[gnu::noinline]] void copy_strided(std::byte* dst, const std::byte* src, loop_axis line) {
#pragma GCC unroll 4
  for (isize i = 0; i < line.extent; ++i) {
    std::memcpy(dst + i * line.dst_step, src + i * line.src_step, Size);
  }
}

/// Assignment, as an operation for `apply_indexed` and `copy_block`.
template <std::size_t Size>
struct copier {
  static constexpr auto size = static_cast<isize>(Size);

  STREW_INLINE static void one(std::byte* dst, const std::byte* src) {
    std::memcpy(dst, src, Size);
  }

  STREW_INLINE static void line(std::byte* dst, const std::byte* src, loop_axis cols) {
    if (cols.dst_step == size && cols.src_step == size) {
      copy_bytes(dst, src, cols.extent * size);
      return;
    }
    if constexpr (vector_bytes % size == 0) {
      if (cols.dst_step == size && cols.src_step == 0 && cols.extent * size >= vector_bytes) {
        fill_vectors<Size>(dst, src, cols.extent * size);
        return;
      }
    }
    copy_strided<Size>(dst, src, cols);
  }
};

/// Rows [row, row + rows) and columns [col, col + cols) of `whole`, cut off at its edges.
STREW_INLINE block part_of(const block& whole, isize row, isize rows, isize col, isize cols) {
  block part = whole;
  part.dst += row * whole.rows.dst_step + col * whole.cols.dst_step;
  part.src += row * whole.rows.src_step + col * whole.cols.src_step;
  part.rows.extent = std::min(rows, whole.rows.extent - row);
  part.cols.extent = std::min(cols, whole.cols.extent - col);
  return part;
}

/// Copies a block that fits in the cache, with its longer side as the inner loop.
template <std::size_t Size>
[[gnu::noinline]] void copy_small_tile(block tile) {
  if (tile.cols.extent < tile.rows.extent) {
    std::swap(tile.rows, tile.cols);
  }
  for (isize r = 0; r < tile.rows.extent; ++r) {
    copy_strided<Size>(tile.dst + r * tile.rows.dst_step, tile.src + r * tile.rows.src_step,
                       tile.cols);
  }
}

/// The same, through registers where the destination's rows are the source's columns.
template <std::size_t Size>
STREW_INLINE void copy_tile(const block& tile) {
  using registers = shuffles<Size>;
  if constexpr (registers::available) {
    const block at = tile; // a local copy, which the stores cannot alias
    if (at.cols.dst_step == copier<Size>::size && at.rows.src_step == copier<Size>::size &&
        at.rows.extent >= registers::tile_rows && at.cols.extent >= registers::tile_cols) {
      // A ragged edge is covered by one more register tile, which overlaps its neighbour.
      for (isize r = 0; r < at.rows.extent; r += registers::tile_rows) {
        for (isize c = 0; c < at.cols.extent; c += registers::tile_cols) {
          const block part = part_of(at, std::min(r, at.rows.extent - registers::tile_rows), 0,
                                     std::min(c, at.cols.extent - registers::tile_cols), 0);
          registers::transpose(part.dst, at.rows.dst_step, part.src, at.cols.src_step);
        }
      }
      return;
    }
  }
  copy_small_tile<Size>(tile);
}

/// For a block whose two sides disagree on the fast axis, or whose rows are too short to loop over.
template <std::size_t Size>
[[gnu::noinline]] void copy_tiled(block whole) {
  if (magnitude(whole.rows.dst_step) < magnitude(whole.cols.dst_step)) {
    std::swap(whole.rows, whole.cols);
  }
  constexpr isize side = std::max<isize>(128 / copier<Size>::size, 16);
  const isize rows = whole.cols.extent < side ? 8 * side : side;
  const isize cols = whole.rows.extent < side ? 8 * side : side;
  for (isize r = 0; r < whole.rows.extent; r += rows) {
    for (isize c = 0; c < whole.cols.extent; c += cols) {
      copy_tile<Size>(part_of(whole, r, rows, c, cols));
    }
  }
}

template <std::size_t Size>
void copy_block(const block& whole) {
  const auto [dst, src, rows, cols] = whole;
  const bool contiguous =
      cols.dst_step == copier<Size>::size && cols.src_step == copier<Size>::size;
  if (rows.extent > 1 && !contiguous &&
      (cols.extent < 8 || magnitude(rows.dst_step) < magnitude(cols.dst_step) ||
       (rows.src_step != 0 && magnitude(rows.src_step) < magnitude(cols.src_step)))) {
    copy_tiled<Size>(whole);
    return;
  }
  for (isize r = 0; r < rows.extent; ++r) {
    copier<Size>::line(dst + r * rows.dst_step, src + r * rows.src_step, cols);
  }
}
