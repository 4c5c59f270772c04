#pragma once

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/random/weight_tree.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// A line of results, each of which may depend on those before it.
struct sequence_target {
  std::byte* out;
  isize step;
  isize count;
  stream_point start;
  void* own_state;
};

using permutation_kernel = void (*)(const sequence_target&);

/// The members are those of a `weight_tree`.
struct weighted_row {
  const tree_shape& shape;
  const std::byte* first;
  isize step;
  double* nodes;
  std::uint16_t* taken;
  /// For PyTorch's method: 16 bytes for each weight.
  std::byte* scratch;
};

struct category_kernels {
  isize (*build)(const weighted_row&, isize enough);
  void (*draw)(const weighted_row&, const sequence_target&);
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/choices.inl"
#include "strew/cpu/simd/for_each_backend.inl"
