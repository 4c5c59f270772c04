// Copies with short axes, as one permutation of bytes for elements of every size.

template <std::size_t Windows>
STREW_INLINE void regroup_windows(const regrouping& work, std::byte* dst, const std::byte* src) {
  using bytes = vec<std::uint8_t>;
  constexpr isize parts = lanes<std::uint8_t> / 16;
  bytes orders[Windows][Windows];
  isize dst_at[Windows];
  isize src_at[Windows];
  STREW_UNROLL(4)
  for (std::size_t to = 0; to < Windows; ++to) {
    dst_at[to] = work.dst.offsets[to];
    src_at[to] = work.src.offsets[to];
    const bytes wanted = load_parts(work.origins + work.dst.numbers[to], 0);
    STREW_UNROLL(4)
    for (std::size_t from = 0; from < Windows; ++from) {
      const bytes place = wanted - work.src.numbers[from];
      orders[to][from] = place < 16 ? place : splat<std::uint8_t>(255);
    }
  }
  const isize dst_step = work.dst.step;
  const isize src_step = work.src.step;
  const isize group = work.group;
  const isize last = work.count - parts * group; // whose groups may overlap those before
  for (isize next = 0; next < last + parts * group; next += parts * group) {
    const isize at = std::min(next, last);
    bytes given[Windows];
    STREW_UNROLL(4)
    for (std::size_t from = 0; from < Windows; ++from) {
      given[from] = load_parts(src + at * src_step + src_at[from], group * src_step);
    }
    STREW_UNROLL(4)
    for (std::size_t to = 0; to < Windows; ++to) {
      bytes made{};
      STREW_UNROLL(4)
      for (std::size_t from = 0; from < Windows; ++from) {
        made |= pick_bytes(given[from], orders[to][from]);
      }
      store_parts(dst + at * dst_step + dst_at[to], group * dst_step, made);
    }
  }
}

inline void regroup(const regrouping& work, std::byte* dst, const std::byte* src) {
  if (work.windows <= 2) {
    regroup_windows<2>(work, dst, src);
  } else if (work.windows == 3) {
    regroup_windows<3>(work, dst, src);
  } else {
    regroup_windows<4>(work, dst, src);
  }
}
