#pragma once

#include "strew/core/index_result.hpp"
#include "strew/cpu/kernels/samplers.hpp"
#include "strew/random/guide_table.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The members are those of a `weight_tree`.
struct weighted_row {
  const tree_shape& shape;
  const std::byte* first;
  isize step;
  double* nodes;
  std::uint16_t* taken;
  /// 16 bytes for each weight, or null: for PyTorch's method, or for a `guide_table`.
  std::byte* scratch;
};

} // namespace strew::inline STREW_RELEASE::detail

#define STREW_KERNEL_FILE "strew/cpu/kernels/choices.inl"
#include "strew/cpu/simd/for_each_backend.inl"
