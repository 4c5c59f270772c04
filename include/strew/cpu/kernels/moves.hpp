#pragma once

// The kernels that move or convert elements. Each fragment is written once and compiled for every
// backend. Kernels never throw or allocate.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "strew/core/conversion.hpp"
#include "strew/core/function_ref.hpp"
#include "strew/core/layout.hpp"
#include "strew/core/list.hpp"
#include "strew/cpu/kernel_types.hpp"
#include "strew/cpu/kernels/tiling.hpp"
#include "strew/cpu/simd/backend.hpp"
#include "strew/engine/kernel_keys.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// A copy that takes no time to compile.
template <std::size_t Size>
STREW_COLD void copy_slowly(const block& whole) {
  const auto [dst, src, rows, cols] = whole;
  for (isize r = 0; r < rows.extent; ++r) {
    for (isize c = 0; c < cols.extent; ++c) {
      std::memcpy(dst + r * rows.dst_step + c * cols.dst_step,
                  src + r * rows.src_step + c * cols.src_step, Size);
    }
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/copy.inl"
#include "strew/cpu/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/cpu/kernels/masked.inl"
#include "strew/cpu/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/cpu/kernels/blend.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
using simd::apply_short;
using simd::copier;
using simd::mask_bits;
using simd::short_line;
#include "strew/cpu/kernels/blend.inl"
STREW_SIMD_END
#endif

#define STREW_KERNEL_FILE "strew/cpu/kernels/indexed.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/convert.inl"
#include "strew/cpu/simd/for_each_backend.inl"
