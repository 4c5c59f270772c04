#pragma once

// The kernels that select and sort keys.

#include "strew/core/ranking.hpp"
#include "strew/cpu/kernels/copies.hpp"
#include "strew/cpu/kernels/radix_sorter.hpp"

#include <array>

#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/core/ranking.inl"
STREW_SIMD_END
#endif

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
using simd::copy_block;
#include "strew/core/ranking.inl" // NOLINT(readability-duplicate-include)
STREW_SIMD_END
#endif

#define STREW_KERNEL_FILE "strew/cpu/kernels/key_lists.inl"
#include "strew/cpu/simd/for_all_backends.inl"
