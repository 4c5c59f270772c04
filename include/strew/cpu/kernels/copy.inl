// Copy, fill and transpose: the only kernels that see arbitrary strides on both sides.

inline constexpr isize vector_bytes = 8 * lanes<std::uint64_t>;

/// Copies between `Bytes` and twice as many bytes, as two moves that may overlap.
template <isize Bytes>
STREW_INLINE void copy_ends(std::byte* dst, const std::byte* src, isize bytes) {
  std::memcpy(dst, src, Bytes);
  std::memcpy(dst + bytes - Bytes, src + bytes - Bytes, Bytes);
}

STREW_INLINE void copy_two_vectors(std::byte* dst, const std::byte* src, isize second) {
  store(dst, load<std::uint64_t>(src));
  store(dst + second, load<std::uint64_t>(src + second));
}

/// `memcpy`. Within the cache that is `rep movsb`, which on a Zen 3 takes 16 times as long where
/// `dst` is a few bytes further into its page than `src`: just how `malloc` places two tensors.
STREW_NOINLINE inline void copy_run(std::byte* dst, const std::byte* src, isize bytes) {
  const std::uintptr_t lead =
      (reinterpret_cast<std::uintptr_t>(dst) - reinterpret_cast<std::uintptr_t>(src)) % 4096;
  if (!is_vector || lead - 1 >= 31 || bytes < 2 * vector_bytes || bytes > 1 << 20) {
    std::memcpy(dst, src, static_cast<std::size_t>(bytes));
    return;
  }
  // Backwards, so that no load seems to wait for the store before it.
  copy_two_vectors(dst + bytes - 2 * vector_bytes, src + bytes - 2 * vector_bytes, vector_bytes);
  bytes -= static_cast<isize>(reinterpret_cast<std::uintptr_t>(dst + bytes) % vector_bytes);
  for (; bytes > 2 * vector_bytes; bytes -= 2 * vector_bytes) {
    copy_two_vectors(dst + bytes - vector_bytes, src + bytes - vector_bytes, -vector_bytes);
  }
  copy_two_vectors(dst, src, vector_bytes);
}

/// The same for one byte or more. For short lines, vector backends save the call.
STREW_INLINE void copy_bytes(std::byte* dst, const std::byte* src, isize bytes) {
  if (!is_vector) {
    std::memcpy(dst, src, static_cast<std::size_t>(bytes));
  } else if (bytes > 16 * vector_bytes || bytes < 4) {
    copy_run(dst, src, bytes);
  } else if (bytes >= 2 * vector_bytes) {
    for (isize at = 0; at < bytes - 2 * vector_bytes; at += 2 * vector_bytes) {
      copy_two_vectors(dst + at, src + at, vector_bytes);
    }
    copy_two_vectors(dst + bytes - 2 * vector_bytes, src + bytes - 2 * vector_bytes, vector_bytes);
  } else if (bytes >= vector_bytes) {
    copy_two_vectors(dst, src, bytes - vector_bytes);
  } else if (vector_bytes > 32 && bytes >= 32) {
    copy_ends<32>(dst, src, bytes);
  } else if (bytes >= 16) {
    copy_ends<16>(dst, src, bytes);
  } else if (bytes >= 8) {
    copy_ends<8>(dst, src, bytes);
  } else {
    copy_ends<4>(dst, src, bytes);
  }
}

template <isize Bytes>
STREW_INLINE void copy_ends_of_rows(const block& whole, isize bytes) {
  auto [dst, src, rows, cols] = whole;
  STREW_UNROLL(2)
  for (isize r = 0; r < rows.extent; ++r) {
    copy_ends<Bytes>(dst + r * rows.dst_step, src + r * rows.src_step, bytes);
  }
}

/// Copies contiguous rows of this many bytes. The way is chosen once for all of them.
STREW_NOINLINE inline void copy_contiguous_rows(const block& whole, isize bytes) {
  const auto [dst, src, rows, cols] = whole;
  if (bytes > 32) {
    for (isize r = 0; r < rows.extent; ++r) {
      copy_bytes(dst + r * rows.dst_step, src + r * rows.src_step, bytes);
    }
  } else if (bytes == 16) {
    copy_ends_of_rows<16>(whole, 16);
  } else if (bytes > 16) {
    copy_ends_of_rows<16>(whole, bytes);
  } else if (bytes > 8) {
    copy_ends_of_rows<8>(whole, bytes);
  } else {
    copy_ends_of_rows<4>(whole, bytes);
  }
}

/// Fills at least one vector's worth of contiguous elements.
template <std::size_t Size>
STREW_NOINLINE void fill_vectors(std::byte* dst, const std::byte* item, isize bytes) {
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
  auto at =
      static_cast<isize>(-reinterpret_cast<std::uintptr_t>(dst) % sizeof pattern / Size * Size);
  STREW_UNROLL(2)
  for (; at < bytes - vector_bytes; at += vector_bytes) {
    store(dst + at, pattern);
  }
  store(dst + bytes - vector_bytes, pattern);
}

inline constexpr isize short_line = 4;

/// Calls `Operation::one` for 1 to `short_line` elements, such as a pixel's channels, without a
/// loop.
template <class Operation>
STREW_INLINE void apply_short(std::byte* dst, const std::byte* src, block_axis line) {
  Operation::one(dst, src);
  if (line.extent > 1) {
    Operation::one(dst + line.dst_step, src + line.src_step);
    if (line.extent > 2) {
      Operation::one(dst + 2 * line.dst_step, src + 2 * line.src_step);
      if (line.extent > 3) {
        Operation::one(dst + 3 * line.dst_step, src + 3 * line.src_step);
      }
    }
  }
}

/// Calls `Operation::one` for each element of a strided line. Unrolled by hand, as compilers would
/// spend two additions on each element.
template <class Operation>
STREW_NOINLINE void apply_strided(std::byte* dst, const std::byte* src, isize count, isize dst_step,
                                  isize src_step) {
  for (; count > 4; count -= 4, dst += 4 * dst_step, src += 4 * src_step) {
    Operation::one(dst, src);
    Operation::one(dst + dst_step, src + src_step);
    Operation::one(dst + 2 * dst_step, src + 2 * src_step);
    Operation::one(dst + 3 * dst_step, src + 3 * src_step);
  }
  apply_short<Operation>(dst, src, {count, dst_step, src_step});
}

/// Applies `Operation::one` to a line whose elements have these sizes. Where it is contiguous,
/// loops of a fixed length let the compiler vectorise it. `Rest` does the same for the others.
template <class Operation, isize DstSize, isize SrcSize, class Rest = Operation>
STREW_INLINE void apply_line(std::byte* dst, const std::byte* src, block_axis cols) {
  constexpr isize run = std::max<isize>(vector_bytes / std::min(DstSize, SrcSize), 1);
  isize done = 0;
  if (is_vector && cols.dst_step == DstSize && cols.src_step == SrcSize) {
    STREW_UNROLL(2)
    for (; done + run <= cols.extent; done += run) {
      std::byte* to = dst + done * DstSize;
      const std::byte* from = src + done * SrcSize;
      STREW_INDEPENDENT_TURNS
      for (isize i = 0; i < run; ++i) {
        Operation::one(to + i * DstSize, from + i * SrcSize);
      }
    }
  }
  if (done < cols.extent) {
    apply_strided<Rest>(dst + done * cols.dst_step, src + done * cols.src_step, cols.extent - done,
                        cols.dst_step, cols.src_step);
  }
}

/// Assignment, as an operation for `apply_indexed` and `apply_rows`.
template <std::size_t Size>
struct copier {
  static constexpr auto size = static_cast<isize>(Size);

  STREW_INLINE static void one(std::byte* dst, const std::byte* src) {
    std::memcpy(dst, src, Size);
  }

  STREW_INLINE static void line(std::byte* dst, const std::byte* src, block_axis cols) {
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
    apply_strided<copier>(dst, src, cols.extent, cols.dst_step, cols.src_step);
  }
};

/// Applies `Operation` to each row. It has `one` for an element, and `line` for any row.
template <class Operation>
STREW_NOINLINE void apply_rows(const block& whole) {
  const auto [dst, src, rows, cols] = whole;
  if (cols.extent <= short_line) {
    for (isize r = 0; r < rows.extent; ++r) {
      apply_short<Operation>(dst + r * rows.dst_step, src + r * rows.src_step, cols);
    }
    return;
  }
  for (isize r = 0; r < rows.extent; ++r) {
    Operation::line(dst + r * rows.dst_step, src + r * rows.src_step, cols);
  }
}

template <std::size_t Size>
STREW_INLINE void copy_rows(const block& whole) {
  constexpr isize size = copier<Size>::size;
  const block_axis& cols = whole.cols;
  if (is_vector && cols.dst_step == size && cols.src_step == size && cols.extent * size >= 4) {
    copy_contiguous_rows(whole, cols.extent * size);
  } else {
    apply_rows<copier<Size>>(whole);
  }
}

/// Copies a block that fits in the cache, through registers if the destination's rows are the
/// source's columns.
template <std::size_t Size>
void copy_tile(const block& tile) {
  using registers = shuffles<Size>;
  if constexpr (registers::available) {
    const auto [dst, src, rows, cols] = tile;
    constexpr isize size = copier<Size>::size;
    const isize last_row = rows.extent - registers::tile_rows;
    const isize last_col = cols.extent - registers::tile_cols;
    if (cols.dst_step == size && rows.src_step == size && last_row >= 0 && last_col >= 0) {
      // A ragged edge is covered by one more register tile, which overlaps its neighbour.
      for (isize r = 0; r < rows.extent; r += registers::tile_rows) {
        for (isize c = 0; c < cols.extent; c += registers::tile_cols) {
          const isize row = std::min(r, last_row);
          const isize col = std::min(c, last_col);
          registers::transpose(dst + row * rows.dst_step + col * size, rows.dst_step,
                               src + row * size + col * cols.src_step, cols.src_step);
        }
      }
      return;
    }
  }
  apply_rows<copier<Size>>(with_best_inner_loop(tile));
}

template <std::size_t Size>
void copy_block(const block& whole) {
  if (needs_tiles(whole)) {
    for_each_tile(whole, copier<Size>::size, copy_tile<Size>);
  } else {
    copy_rows<Size>(whole);
  }
}
