#pragma once

// The portable backend: the primitives of one_lane.hpp, and those that only the CPU's kernels use.

#include "strew/core/one_lane.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane {

/// Bit `i` tells whether byte `i` of the 8 at `bytes` is not 0.
inline std::uint64_t nonzero_bits_of_eight(const void* bytes) {
  static_assert(std::endian::native == std::endian::little, "strew needs a little-endian CPU");
  constexpr std::uint64_t low7 = 0x7F7F7F7F7F7F7F7F;
  const auto word = load_element<std::uint64_t>(bytes);
  const std::uint64_t top_bits = (((word & low7) + low7) | word) & ~low7;
  return top_bits * 0x0002040810204081 >> 56; // gathers the 8 top bits in one byte
}

/// The same for any number of bytes up to 64. Other backends use it for the end of a mask.
STREW_NOINLINE inline std::uint64_t nonzero_bits(const void* bytes, isize count = 64) {
  const auto* first = static_cast<const std::uint8_t*>(bytes);
  std::uint64_t bits = 0;
  isize i = 0;
  for (; i + 8 <= count; i += 8) {
    bits |= nonzero_bits_of_eight(first + i) << i;
  }
  for (; i < count; ++i) {
    bits |= std::uint64_t{first[i] != 0} << i;
  }
  return bits;
}

/// Stores an aligned vector without fetching its cache line, where the CPU can.
STREW_INLINE void store_past_cache(void* to, vec<std::uint64_t> value) { store(to, value); }

/// Must follow such stores, before another thread may read them.
inline void finish_stores() {}

/// The lesser or greater of two floats; see vector.inl.
template <class Real>
struct float_extremes {
  static constexpr bool available = false;
};

/// Moves elements of `Size` bytes within registers; see vector.inl. This backend has no such moves.
template <std::size_t Size>
struct shuffles {
  static constexpr bool available = false;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane
