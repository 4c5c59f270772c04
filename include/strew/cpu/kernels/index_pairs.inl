// The kernel that joins two indices as it goes.

template <class Operation, indexed_move Move>
struct pair_cursor {
  STREW_INLINE void apply(const index_pair& pair) const {
    const isize bytes =
        load_element<isize>(first) * pair.scales[0] + load_element<isize>(second) * pair.scales[1];
    Move == indexed_move::gather ? Operation::one(dst, src + bytes)
                                 : Operation::one(dst + bytes, src);
  }

  STREW_INLINE void advance(const index_pair::loop& along) {
    dst += along.dst_step;
    src += along.src_step;
    first += along.index_steps[0];
    second += along.index_steps[1];
  }

  /// Among misses all over the tensor, the CPU loses track of the streams.
  STREW_INLINE void fetch_ahead(const index_pair::loop& along) const {
    __builtin_prefetch(first + 128 * along.index_steps[0]);
    __builtin_prefetch(second + 128 * along.index_steps[1]);
    __builtin_prefetch(Move == indexed_move::gather ? dst + 128 * along.dst_step
                                                    : src + 128 * along.src_step);
  }

  /// The innermost loop. Each of its first steps has its own instructions, so that the CPU can tell
  /// which of them meet an earlier store.
  STREW_INLINE void apply_line(const index_pair& pair) const {
    const index_pair::loop& along = pair.loops[0];
    pair_cursor at = *this;
    for (isize left = along.extent;; left -= 4) {
      if (left > 128) {
        at.fetch_ahead(along);
      }
      STREW_UNROLL(full_unroll)
      for (isize i = 1; i <= 4; ++i, at.advance(along)) {
        at.apply(pair);
        if (left == i) {
          return;
        }
      }
    }
  }

  /// The two inner loops, where the first index picks rows, and the second up to four columns.
  STREW_INLINE void apply_crossed(const index_pair& pair) const {
    const index_pair::loop& along = pair.loops[0];
    isize columns[4];
    STREW_UNROLL(4)
    for (isize i = 0; i < 4; ++i) {
      columns[i] = i < along.extent
                       ? load_element<isize>(second + i * along.index_steps[1]) * pair.scales[1]
                       : 0;
    }
    pair_cursor row = *this;
    for (isize left = pair.loops[1].extent;; left -= 3) {
      STREW_UNROLL(full_unroll)
      for (isize r = 1; r <= 3; ++r, row.advance(pair.loops[1])) {
        const isize bytes = load_element<isize>(row.first) * pair.scales[0];
        STREW_UNROLL(4)
        for (isize i = 0; i < 4; ++i) {
          if (i < 2 || i < along.extent) {
            Move == indexed_move::gather
                ? Operation::one(row.dst + i * along.dst_step, row.src + bytes + columns[i])
                : Operation::one(row.dst + bytes + columns[i], row.src + i * along.src_step);
          }
        }
        if (left == r) {
          return;
        }
      }
    }
  }

  std::byte* dst;
  const std::byte* src;
  const std::byte* first;
  const std::byte* second;
};

template <class Operation, indexed_move Move>
STREW_NOINLINE void apply_to_pairs(const indexed_block& work) {
  const index_pair pair = *work.pair;
  pair_cursor<Operation, Move> outer{work.dst, work.src, pair.indices[0], pair.indices[1]};
  const index_pair::loop& line = pair.loops[0];
  if (is_vector && line.extent >= 2 && line.extent <= 4 && line.index_steps[0] == 0 &&
      pair.loops[1].index_steps[1] == 0 &&
      (Move == indexed_move::gather ? line.src_step : line.dst_step) == 0) {
    for (isize o = pair.loops[2].extent; o > 0; --o, outer.advance(pair.loops[2])) {
      outer.apply_crossed(pair);
    }
    return;
  }
  for (isize o = pair.loops[2].extent; o > 0; --o, outer.advance(pair.loops[2])) {
    pair_cursor<Operation, Move> middle = outer;

    for (isize m = pair.loops[1].extent; m > 0; --m, middle.advance(pair.loops[1])) {
      middle.apply_line(pair);
    }
  }
}
