// Copies with short axes, as one permutation of bytes for elements of every size.

template <std::size_t Windows>
STREW_INLINE void regroup_windows(const regrouping& work, std::byte* dst, const std::byte* src) {
  using bytes = vec<std::uint8_t>;
  constexpr isize parts = lanes<std::uint8_t> / 16;
  bytes orders[Windows][Windows];
  std::byte* targets[Windows];
  const std::byte* sources[Windows];
  STREW_UNROLL(4)
  for (std::size_t to = 0; to < Windows; ++to) {
    targets[to] = dst + work.dst.offsets[to];
    sources[to] = src + work.src.offsets[to];
    const bytes wanted = load_parts(work.origins + work.dst.numbers[to], 0);
    STREW_UNROLL(4)
    for (std::size_t from = 0; from < Windows; ++from) {
      const bytes place = wanted - work.src.numbers[from];
      orders[to][from] = place < 16 ? place : splat<std::uint8_t>(255);
    }
  }
  const isize dst_step = work.group * work.dst.step;
  const isize src_step = work.group * work.src.step;
  const isize at_once = parts * work.group;
  isize dst_at = 0;
  isize src_at = 0;
  // The steps that are left over go with some that have been copied already.
  for (isize turns = work.count / at_once, rest = work.count % at_once; turns > 0;) {
    for (; turns > 0; --turns, dst_at += parts * dst_step, src_at += parts * src_step) {
      bytes given[Windows];
      STREW_UNROLL(4)
      for (std::size_t from = 0; from < Windows; ++from) {
        given[from] = src_step == 16 ? load<std::uint8_t>(sources[from] + src_at)
                                     : load_parts(sources[from] + src_at, src_step);
      }
      STREW_UNROLL(4)
      for (std::size_t to = 0; to < Windows; ++to) {
        bytes made{};
        STREW_UNROLL(4)
        for (std::size_t from = 0; from < Windows; ++from) {
          made |= pick_bytes(given[from], orders[to][from]);
        }
        dst_step == 16 ? store(targets[to] + dst_at, made)
                       : store_parts(targets[to] + dst_at, dst_step, made);
      }
    }
    turns = std::exchange(rest, 0) != 0 ? 1 : 0;
    dst_at = (work.count - at_once) * work.dst.step;
    src_at = (work.count - at_once) * work.src.step;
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
