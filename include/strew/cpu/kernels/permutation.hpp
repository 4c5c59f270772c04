#pragma once

// The kernels that use 64-bit words as they come.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/engine/permutation.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct permuted_line {
  std::byte* out;
  isize step;
  isize count;
  stream_point start;
  void* own_state;
};

struct words_slot {};

struct fills_words : kernel_key<words_slot> {};

auto kernel_in_slot(cpu_kernels, permutation_slot) -> void (*)(const permuted_line&);
auto kernel_in_slot(cpu_kernels, words_slot)
    -> void (*)(const stream_point&, domain, isize count, std::uint64_t* out);

} // namespace strew::inline STREW_RELEASE::detail

#define STREW_KERNEL_FILE "strew/cpu/kernels/permutation.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
auto choose_kernel(permutes<T> /*key*/) {
  return STREW_KERNEL(draw_permutation<T>);
}

template <class Word = std::uint64_t>
auto choose_kernel(fills_words /*key*/) {
  return STREW_KERNEL(fill_wide_words<Word>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
