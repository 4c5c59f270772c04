#pragma once

// Sizes at which another way to work starts to pay. No result depends on them.

#include "strew/platform/cpu_features.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Copying 1 MiB takes some tens of microseconds, enough to pay for waking a thread.
inline constexpr double bytes_per_task = 0x1p20;

/// A result from this size on is worth writing once, and not as a copy and then a change.
inline constexpr isize least_written_once = isize{16} << 10;

/// So much of it is put together at a time, in the nearest cache.
inline constexpr isize tile_bytes = isize{8} << 10;

/// Whether a result would push itself out of the cache before anyone reads it.
STREW_NOINLINE inline bool outgrows_cache(isize bytes) {
  if (bytes < isize{2} << 20) {
    return false;
  }
  static const isize cache = largest_cache();
  return cache > 0 && bytes > cache / 4 * 3;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
