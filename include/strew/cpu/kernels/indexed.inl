// Kernels that go through a list of positions.

/// One run of an `indexed_block`'s inner loop.
template <class Operation, indexed_move Move>
struct listed_lines {
  static constexpr bool gathers = Move == indexed_move::gather;

  STREW_INLINE isize position() const { return load_element<isize>(positions); }
  STREW_INLINE std::byte* to(isize at) const { return gathers ? dst : dst + at * scale; }
  STREW_INLINE const std::byte* from(isize at) const { return gathers ? src + at * scale : src; }

  /// `from` for a position that may be skipped, with no branch.
  STREW_INLINE const std::byte* from_or_zeros(isize at) const {
    const isize is_skipped = unvectorised(at >> 63);
    const std::byte* choices[] = {from(at & ~is_skipped), nullptr};
    if constexpr (gathers) {
      choices[1] = zeros<Operation::size>;
      return choices[-is_skipped];
    } else {
      return choices[0];
    }
  }

  STREW_INLINE void advance() {
    dst += inner.dst_step;
    src += inner.src_step;
    positions += inner.guide_step;
  }

  /// Whether some of the first positions share cache lines with those just before them, as in a
  /// mesh. Most lines are then in the cache, however far apart.
  STREW_INLINE bool has_locality() const {
    std::uint64_t recent[64] = {};
    isize hits = 0;
    for (isize i = 0; i < (inner.extent >= 256 ? 32 : 0); ++i) {
      const isize bytes = load_element<isize>(positions + i * inner.guide_step) * scale +
                          i * (gathers ? inner.src_step : inner.dst_step);
      const auto line = static_cast<std::uint64_t>(bytes) >> 6;
      hits += std::exchange(recent[line * 0x9E3779B97F4A7C15 >> 58], line) == line ? 1 : 0;
    }
    return hits >= 8;
  }

  /// With single elements, the loop itself is most of the cost.
  STREW_INLINE void apply_to_elements(bool are_far_apart) {
    constexpr isize ahead = 32;
    isize left = inner.extent;
    // Too few misses of the cache overlap, unless their lines are asked for early.
    for (; are_far_apart && left > ahead; --left, advance()) {
      const isize at = position();
      const isize later = load_element<isize>(positions + ahead * inner.guide_step);
      __builtin_prefetch(gathers ? from(later) + ahead * inner.src_step
                                 : to(later) + ahead * inner.dst_step);
      Operation::one(to(at), from(at));
    }
    STREW_UNROLL(4)
    for (; left > 0; --left, advance()) {
      const isize at = position();
      Operation::one(to(at), from(at));
    }
  }

  STREW_INLINE void gather_padded_words() {
    constexpr isize part = std::min<isize>(Operation::size, 8);
    using word = unsigned_of_size<part>;
    STREW_UNROLL(4)
    for (isize left = inner.extent; left > 0; --left, advance()) {
      const isize at = position();
      const isize is_kept = unvectorised(~at >> 63);
      STREW_UNROLL(2)
      for (isize i = 0; i < Operation::size; i += part) {
        store_element(dst + i, static_cast<word>(load_element<word>(from(at & is_kept) + i) &
                                                 static_cast<word>(is_kept)));
      }
    }
  }

  STREW_INLINE void apply_to_short_lines(block_axis cols) {
    for (isize left = inner.extent; left > 0; --left, advance()) {
      const isize at = position();
      apply_short<Operation>(to(at), from(at), cols);
    }
  }

  STREW_INLINE void apply_to_few_lines(block_axis cols) {
    for (isize left = inner.extent; left > 0; --left, advance()) {
      const isize at = position();
      Operation::line(to(at), from(at), cols);
    }
  }

  /// Lists the lines first, with no branch, so that it can fetch them ahead of their turn.
  STREW_INLINE void apply_to_lines(block_axis cols, bool has_skips) {
    constexpr isize batch = 256;
    constexpr isize ahead = 24;
    std::byte* targets[batch];
    const std::byte* sources[batch];
    const bool fetches = is_vector && inner.guide_step != 0 && inner.extent > 2 * ahead;
    const isize dst_bytes = gathers ? 0 : std::min<isize>(cols.extent * cols.dst_step, 256);
    const isize src_bytes =
        gathers || has_skips ? std::min<isize>(cols.extent * cols.src_step, 256) : 0;
    // A short line of zeros is copied like any other, so that no branch tells them apart.
    [[maybe_unused]] const isize zero_step =
        cols.src_step > 0 && cols.extent * cols.src_step <= 256 ? cols.src_step : 0;
    for (isize left = inner.extent; left > 0;) {
      isize count = 0;
      for (; left > 0 && count < batch; --left, advance()) {
        const isize at = position();
        targets[count] = to(at & ~unvectorised(at >> 63));
        sources[count] = from_or_zeros(at);
        count += gathers || at >= 0 ? 1 : 0;
      }
      for (isize i = 0; i < count; ++i) {
        if (fetches && i + ahead < count) {
          prefetch_bytes(targets[i + ahead], dst_bytes);
          prefetch_bytes(sources[i + ahead], src_bytes);
        }
        block_axis own = cols;
        if constexpr (gathers) {
          own.src_step = sources[i] == zeros<Operation::size> ? zero_step : cols.src_step;
        }
        cols.extent <= short_line ? apply_short<Operation>(targets[i], sources[i], own)
                                  : Operation::line(targets[i], sources[i], own);
      }
    }
  }

  STREW_INLINE static void prefetch_bytes(const std::byte* first, isize bytes) {
    for (isize at = 0; at < bytes; at += 64) {
      __builtin_prefetch(first + at);
    }
  }

  std::byte* dst;
  const std::byte* src;
  const std::byte* positions;
  isize scale;
  guided_axis inner;
};

template <class Operation, indexed_move Move>
STREW_NOINLINE void apply_to_many(const indexed_block& work) {
  const guided_axis outer = work.outer;
  const block_axis cols = work.cols;
  const isize reach = work.limit * magnitude(work.scale);
  // The CPU cannot foresee a short row that is visited out of order.
  const isize row_step = Move == indexed_move::gather ? outer.src_step : outer.dst_step;
  const bool fetches_rows = work.scale > 0 && reach <= 16384 && reach <= 64 * work.inner.extent &&
                            reach > 256 && reach <= row_step && outer.extent * reach > 1 << 19;
  for (isize o = 0; o < outer.extent; ++o) {
    listed_lines<Operation, Move> lines{
        work.dst + o * outer.dst_step, work.src + o * outer.src_step,
        work.positions + o * outer.guide_step, work.scale, work.inner};
    if (fetches_rows && cols.extent == 1 && o + 1 < outer.extent) {
      lines.prefetch_bytes((Move == indexed_move::gather ? lines.src : lines.dst) + row_step,
                           reach);
    }
    if constexpr (Move == indexed_move::gather) {
      if constexpr (16 % Operation::size == 0) {
        if (cols.extent == 1 && work.has_skips) {
          lines.gather_padded_words();
          continue;
        }
      }
    }
    if (cols.extent > short_line || work.has_skips) {
      lines.apply_to_lines(cols, work.has_skips);
    } else if (is_vector && cols.extent == 1) {
      lines.apply_to_elements(reach > 1 << 19 && outer.extent * work.inner.extent > 512 &&
                              !lines.has_locality());
    } else {
      lines.apply_to_short_lines(cols);
    }
  }
}

/// Applies `Operation` to each listed line of a block, in order.
template <class Operation, indexed_move Move>
STREW_INLINE void apply_indexed(const indexed_block& work) {
  if (work.pair != nullptr) {
    return apply_to_pairs<Operation, Move>(work);
  }
  if (!is_vector || work.outer.extent > 1 || work.inner.extent > 48 || work.has_skips) {
    return apply_to_many<Operation, Move>(work);
  }
  // Too few to fetch anything ahead.
  listed_lines<Operation, Move> lines{work.dst, work.src, work.positions, work.scale, work.inner};
  work.cols.extent == 1 ? lines.apply_to_elements(false) : lines.apply_to_few_lines(work.cols);
}

template <std::size_t Size, indexed_move Move>
void copy_indexed(const indexed_block& work) {
  const auto& [dst, src, positions, scale, limit, has_skips, outer, inner, cols, pair] = work;
  // Each position has a block of its own.
  if (inner.guide_step == 0 && inner.extent > (cols.extent > 16 ? 3 : 8)) {
    constexpr bool gathers = Move == indexed_move::gather;
    for (isize o = 0; o < outer.extent; ++o) {
      if (const auto at = load_element<isize>(positions + o * outer.guide_step); at >= 0) {
        copy_rows<Size>({dst + (o * outer.dst_step + (gathers ? 0 : at * scale)),
                         src + (o * outer.src_step + (gathers ? at * scale : 0)),
                         {inner.extent, inner.dst_step, inner.src_step},
                         cols});
      } else if constexpr (gathers) {
        copy_rows<Size>({dst + o * outer.dst_step,
                         zeros<Size>,
                         {inner.extent, inner.dst_step, 0},
                         {cols.extent, cols.dst_step, 0}});
      }
    }
    return;
  }
  apply_indexed<copier<Size>, Move>(work);
}
