#pragma once

// Sizes at which another way to work starts to pay. No result depends on them.

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Copying 1 MiB takes some tens of microseconds, enough to pay for waking a thread.
inline constexpr double bytes_per_task = 0x1p20;

} // namespace strew::inline STREW_RELEASE::detail
