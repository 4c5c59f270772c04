#pragma once

// The kernels that move or add elements. Each fragment is written once and compiled for every
// backend. Kernels never throw or allocate.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "strew/core/element.hpp"
#include "strew/core/layout.hpp"
#include "strew/core/list.hpp"
#include "strew/cpu/kernels/block.hpp"
#include "strew/cpu/kernels/tiling.hpp"
#include "strew/cpu/simd/backend.hpp"
#include "strew/engine/kernel_keys.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Copies to a dense line, whose step is thus the size of an element.
STREW_COLD inline void copy_to_dense(const block& line) {
  STREW_ASSERT(line.rows.extent == 1);
  for (isize i = 0; i < line.cols.extent; ++i) {
    std::memcpy(line.dst + i * line.cols.dst_step, line.src + i * line.cols.src_step,
                static_cast<std::size_t>(line.cols.dst_step));
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/copy.inl"
#include "strew/cpu/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/cpu/kernels/masked.inl"
#include "strew/cpu/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/cpu/kernels/indexed.inl"
#include "strew/cpu/simd/for_each_backend.inl"
