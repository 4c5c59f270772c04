#pragma once

// The kernels that follow a mask.

#include "strew/cpu/kernels/copies.hpp"
#include "strew/engine/masked.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The mask is contiguous along the columns; or else it is constant along them.
struct blend_block {
  std::byte* dst;
  const std::byte* src;
  const std::byte* mask;
  guided_axis rows;
  guided_axis cols;
};

/// A line of cells, one for each byte of `mask`, of which `selected` are true; and the packed line.
struct masked_cells {
  std::byte* dst;
  const std::byte* src;
  const std::byte* mask;
  block_axis cells;
  isize selected;
  isize cell_bytes;
};

auto kernel_in_slot(cpu_kernels, blend_slot) -> void (*)(const blend_block&);
auto kernel_in_slot(cpu_kernels, masked_slot) -> void (*)(const masked_cells&);

} // namespace strew::inline STREW_RELEASE::detail

#define STREW_KERNEL_FILE "strew/cpu/kernels/masked.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/blend.inl"
#include "strew/cpu/simd/for_all_backends.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/blend_cells.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
template <std::size_t Size>
void blend(const blend_block& work) {
  if (!blend_lines<Size>(work)) {
    simd::blend<Size>(work);
  }
}
STREW_SIMD_END
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::size_t Size>
auto choose_kernel(blends<Size> /*key*/) {
  return STREW_WIDE_KERNEL(blend<Size>);
}

template <std::size_t Size, masked_move Move>
auto choose_kernel(moves_masked<Size, Move> /*key*/) {
  return STREW_KERNEL(move_masked<Size, Move>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
