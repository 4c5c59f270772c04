#pragma once

// The kernels of the gradients. The order of every sum depends on shapes alone.

#include "strew/cpu/kernels/indexed.hpp"
#include "strew/cpu/kernels/masked.hpp"
#include "strew/engine/gradients.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// How a sum is accumulated in a wider type, and rounded at the end.
struct sum_kernels {
  isize sum_size;
  block_kernel accumulate;
  block_kernel round;
};

auto kernel_in_slot(cpu_kernels, sum_slot) -> sum_kernels;
auto kernel_in_slot(cpu_kernels, picking_slot) -> kernel_in<cpu_kernels, masked_slot>;

} // namespace strew::inline STREW_RELEASE::detail

#define STREW_KERNEL_FILE "strew/cpu/kernels/sum.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
sum_kernels choose_kernel(sums<T> /*key*/) {
  return {size_of<sum_of<T>>, STREW_KERNEL(accumulate_block<T>),
          STREW_KERNEL(convert_block<T, sum_of<T>>)};
}

template <std::size_t Size>
auto choose_kernel(picks_terms<Size> /*key*/) {
  return choose_kernel(moves_masked<Size, masked_move::compress>());
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
