#pragma once

// Takes the place of strew's file of this name: any CPU runs the vectors of cpu/simd/neon.hpp.

#include "strew/platform/config.hpp"

// clang-format off
#define STREW_SIMD_BEGIN namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::simd {
#define STREW_SIMD_END }
// clang-format on
#define STREW_UNFUSED_AVX2

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline bool cpu_runs_simd() { return true; }
inline bool cpu_runs_wide() { return false; }
inline bool cpu_prefers_wide() { return false; }

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
