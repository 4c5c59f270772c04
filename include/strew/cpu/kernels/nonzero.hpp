#pragma once

#include "strew/cpu/kernels/masked.hpp"
#include "strew/engine/nonzero.hpp"

namespace strew::inline STREW_RELEASE::detail {

auto kernel_in_slot(cpu_kernels, nonzero_slot)
    -> isize (*)(const std::byte* mask, isize length, isize first, isize* positions);

} // namespace strew::inline STREW_RELEASE::detail

#define STREW_KERNEL_FILE "strew/cpu/kernels/nonzero.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Position = isize>
auto choose_kernel(finds_nonzero /*key*/) {
  return STREW_KERNEL(list_true<Position>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
