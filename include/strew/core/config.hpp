#pragma once

#include <cstddef>
#include <cstdint>

#include "strew/core/build_flags.hpp"

// Types that cross object files live outside the STREW_BUILD namespace. Their members are always
// inlined, so that the linker cannot pick a copy that was built for another CPU.
#define STREW_INLINE [[gnu::always_inline]] inline

// One copy for the whole process, even among libraries built with -fvisibility=hidden.
#define STREW_PROCESS_WIDE __attribute__((visibility("default")))

namespace strew::detail {

/// Every extent, stride, index and count.
using isize = std::int64_t;

inline constexpr int max_rank = 16;
inline constexpr isize isize_max = INT64_MAX;
inline constexpr isize isize_min = INT64_MIN;

template <class T>
inline constexpr isize size_of = static_cast<isize>(sizeof(T));

} // namespace strew::detail
