#pragma once

// The kernels of a mask of bits. On a little-endian CPU, words of any size are one string of bytes.

#include "strew/cpu/kernels/copies.hpp"
#include "strew/engine/bits.hpp"

#include <array>

namespace strew::inline STREW_RELEASE::detail {

auto kernel_in_slot(cpu_kernels, bit_fill_slot) -> decltype(host_input::fill);

inline namespace STREW_BUILD {

/// Fewer than 64 bits from number `first` on, which must lie in 8 bytes. It reads no other byte.
inline std::uint64_t few_bits(const std::byte* bytes, isize first, isize count,
                              std::uint64_t flip) {
  std::uint64_t bits = 0;
  for (isize at = (first + count - 1) >> 3; count > 0 && at >= first >> 3; --at) {
    bits = bits << 8 | std::to_integer<std::uint64_t>(bytes[at]);
  }
  return (bits >> (first & 7) ^ flip) & ((std::uint64_t{1} << count) - 1);
}

template <class Word>
void fill_each(std::byte* dst, std::uint64_t bits, Word value) {
  for (; bits != 0; bits &= bits - 1) {
    store_element(dst + std::countr_zero(bits) * size_of<Word>, value);
  }
}

/// Writes a byte for each bit, which is 0 where that is. The steps of the source count bits, from
/// `first`.
template <bool IsInverted>
void unpack_bits(const block& whole, isize first) {
  constexpr std::uint64_t flip = IsInverted ? 255 : 0;
  const auto [dst, src, rows, cols] = whole;
  for (isize r = 0; r < rows.extent; ++r) {
    std::byte* to = dst + r * rows.dst_step;
    isize bit = first + r * rows.src_step;
    for (isize left = cols.extent; left > 0;) {
      if (cols.src_step == 1 && cols.dst_step == 1 && left >= 8 && (bit & 7) == 0) {
        for (; left >= 8; left -= 8, to += 8, bit += 8) {
          store_element(to, (std::to_integer<std::uint64_t>(src[bit >> 3]) ^ flip) *
                                    0x0101010101010101 &
                                0x8040201008040201);
        }
      } else {
        *to = (src[bit >> 3] >> (bit & 7) ^ std::byte{flip}) & std::byte{1};
        to += cols.dst_step;
        bit += cols.src_step;
        --left;
      }
    }
  }
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail

#define STREW_KERNEL_FILE "strew/cpu/kernels/bits.inl"
#include "strew/cpu/simd/for_all_backends.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <bool IsInverted>
auto choose_kernel(unpacks<IsInverted> /*key*/) {
  return &unpack_bits<IsInverted>;
}

template <std::size_t Size>
auto choose_kernel(fills_by_bits<Size> /*key*/) {
  // The bits for a vector must fit one of its lanes.
  if constexpr (Size == 2) {
    return STREW_KERNEL(fill_by_bits<unsigned_of_size<Size>>);
  } else {
    return STREW_WIDE_KERNEL(fill_by_bits<unsigned_of_size<Size>>);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
