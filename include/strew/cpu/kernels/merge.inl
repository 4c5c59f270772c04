// Stores that cover a range of a result.

/// Stores `value_at(i)` at `dst + i`, for vectors that cover one vector's bytes or more. Only whole
/// cache lines go past the cache: a part of one would cost a trip to memory.
STREW_INLINE void store_all(std::byte* dst, isize bytes, bool streams, const auto& value_at) {
  constexpr isize width = 8 * lanes<std::uint64_t>;
  const auto head = static_cast<isize>(-reinterpret_cast<std::uintptr_t>(dst) % 64);
  const isize last = bytes - width;
  isize at = 0;
  for (; at < head && at < last; at += width) {
    store(dst + at, value_at(at));
  }
  for (at = head; at + 64 <= bytes; at += 64) {
    STREW_UNROLL(full_unroll)
    for (isize part = 0; part < 64; part += width) {
      streams ? store_past_cache(dst + at + part, value_at(at + part))
              : store(dst + at + part, value_at(at + part));
    }
  }
  for (; at < last; at += width) {
    store(dst + at, value_at(at));
  }
  if (at < bytes || bytes <= head) {
    store(dst + last, value_at(last));
  }
}

/// `dst = (src & kept) | added`, for 64 bytes or more.
inline void merge_bytes(std::byte* dst, const std::byte* src, const std::byte* kept,
                        const std::byte* added, isize bytes, bool streams) {
  store_all(dst, bytes, streams, [=](isize at) STREW_INLINE_LAMBDA {
    return (load<std::uint64_t>(src + at) & load<std::uint64_t>(kept + at)) |
           load<std::uint64_t>(added + at);
  });
}
