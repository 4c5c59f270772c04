// Copies that go past the cache.

/// Copies 64 bytes or more past the cache.
inline void stream_bytes(std::byte* dst, const std::byte* src, isize bytes) {
  store_all(dst, bytes, true,
            [=](isize at) STREW_INLINE_LAMBDA { return load<std::uint64_t>(src + at); });
}

/// The same from a `tile`, which takes as many from `next`. In one loop, the reading of memory and
/// the writing overlap.

inline void turn_tile(std::byte* dst, std::byte* tile, const std::byte* next, isize bytes) {
  const auto head = static_cast<isize>(-reinterpret_cast<std::uintptr_t>(dst) % 64);
  const isize end = head + (bytes - head) / 64 * 64;
  for (isize at = head; at < end; at += vector_bytes) {
    store_past_cache(dst + at, load<std::uint64_t>(tile + at));
    store(tile + at, load<std::uint64_t>(next + at));
  }
  for (const auto& [at, count] : {std::pair(isize{0}, head), std::pair(end, bytes - end)}) {
    std::memcpy(dst + at, tile + at, static_cast<std::size_t>(count));
    std::memcpy(tile + at, next + at, static_cast<std::size_t>(count));
  }
}
