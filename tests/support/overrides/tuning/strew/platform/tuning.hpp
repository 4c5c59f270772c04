#pragma once

// Takes the place of strew's file of this name, so that a test can send small tensors down the
// paths of large ones.

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline thread_local double bytes_per_task = 0x1p20;

} // namespace strew::inline STREW_RELEASE::detail
