#pragma once

// The kernels that replay PyTorch's generators.

#include "strew/cpu/kernels/categories.hpp"
#include "strew/cpu/kernels/permutation.hpp"
#include "strew/random/torch_generator.hpp"

#define STREW_KERNEL_FILE "strew/cpu/kernels/torch_draws.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/torch_replay.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <distribution Law, class T, class Real>
auto choose_kernel(replays<samples<Law, T, Real>> /*key*/) {
  return STREW_KERNEL(replay_torch<Law, T, Real>);
}

template <class Weight>
line_kernels<category_task> choose_kernel(replays<weighs<Weight>> /*key*/) {
  return {needs_of_categories<true>, one_lane::replay_categories<Weight>,
          STREW_KERNEL(build_trees<Weight>), refuse_weights<Weight>};
}

template <class T>
auto choose_kernel(replays<permutes<T>> /*key*/) {
  return &one_lane::replay_permutation<T>;
}

template <distribution Law>
auto choose_kernel(replays_cuda<Law> /*key*/) {
  return STREW_KERNEL(replay_torch_cuda<Law>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
