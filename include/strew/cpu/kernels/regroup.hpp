#pragma once

#include "strew/cpu/simd/backend.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// A copy in groups of steps, each of which is a permutation of the bytes of a few windows of 16
/// bytes. The bytes that a group has on a side are numbered from 0. Windows may overlap, and
/// repeat.
struct regrouping {
  static constexpr int most_windows = 4;

  struct side {
    isize step;
    isize offsets[most_windows];
    std::uint8_t numbers[most_windows]; // of each window's first byte
  };

  isize count; // steps, enough for four groups or more
  isize group; // steps in one
  int windows;
  side dst;
  side src;
  /// For each byte of the destination, that of the source. A word is spare.
  std::byte origins[16 * most_windows + 8];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

// A backend of one lane has no shuffles.
#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/cpu/kernels/regroup.inl"
STREW_SIMD_END
#endif

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
#include "strew/cpu/kernels/regroup.inl" // NOLINT(readability-duplicate-include)
STREW_SIMD_END
#endif
