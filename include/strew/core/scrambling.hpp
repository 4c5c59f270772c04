#pragma once

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// A hash whose top bits choose a slot of a table, on any device. One product would leave keys at
/// some strides in clusters.
STREW_INLINE STREW_ANYWHERE std::uint64_t scrambled(std::uint64_t key) {
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  key *= golden;
  return (key ^ key >> 32) * golden;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
