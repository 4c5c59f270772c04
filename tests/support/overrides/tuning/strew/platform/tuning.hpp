#pragma once

// Takes the place of strew's file of this name, so that a test can send small tensors down the
// paths of large ones.

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline thread_local double bytes_per_task = 0x1p20;
inline isize least_written_once = isize{16} << 10;
inline isize tile_bytes = isize{8} << 10;
inline isize cache_bytes = isize{16} << 20;

inline bool outgrows_cache(isize bytes) { return bytes > cache_bytes; }

} // namespace strew::inline STREW_RELEASE::detail
