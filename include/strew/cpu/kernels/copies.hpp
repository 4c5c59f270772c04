#pragma once

// The kernels that copy or convert elements.

#include "strew/core/conversion.hpp"
#include "strew/cpu/kernel_types.hpp"
#include "strew/cpu/kernels/tiling.hpp"
#include "strew/cpu/simd/backend.hpp"
#include "strew/platform/float_mode.hpp"

#define STREW_KERNEL_FILE "strew/cpu/kernels/copy.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/convert.inl"
#include "strew/cpu/simd/for_each_backend.inl"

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

template <std::size_t Size>
auto choose_kernel(copies<Size> /*key*/) {
  return STREW_KERNEL(copy_block<Size>);
}

template <std::size_t Size>
auto choose_kernel(copies_slowly<Size> /*key*/) {
  return &copy_slowly<Size>;
}

template <class To, class From>
auto choose_kernel(converts<To, From> /*key*/) {
  return STREW_KERNEL(convert_block<To, From>);
}

/// For a kernel that reads or writes another type than it works in.
template <class To, class From>
block_kernel moving_kernel() {
  return choose_kernel(
      std::conditional_t<std::same_as<To, From>, copies<sizeof(To)>, converts<To, From>>());
}

template <class To, class From>
auto choose_kernel(finds_misfit<To, From> /*key*/) {
  return STREW_KERNEL(count_fitting<To, From>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
