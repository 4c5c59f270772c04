#pragma once

// What all of the CPU's kernels share. Steps are in bytes, and no kernel throws or allocates.

#include "strew/engine/input.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The bytes of a mask that `nonzero_bits` makes one word of.
inline constexpr isize mask_word = 64;

struct block_axis {
  isize extent;
  isize dst_step;
  isize src_step;
};

/// The two innermost loops of a plan.
struct block {
  std::byte* dst;
  const std::byte* src;
  block_axis rows;
  block_axis cols;
};

using block_kernel = void (*)(const block&);

/// With the step of a third tensor: a mask, or a list of positions.
struct guided_axis {
  isize extent;
  isize dst_step;
  isize src_step;
  isize guide_step;
};

struct cpu_kernels {
  static constexpr bool is_host = true;
};

auto kernel_in_slot(cpu_kernels, copy_slot) -> block_kernel;
/// A copy from bits to bytes, from the one of this number on.
auto kernel_in_slot(cpu_kernels, unpack_slot) -> void (*)(const block&, isize first);

/// Returns how many integers fit another type before the first that does not.
auto kernel_in_slot(cpu_kernels, fit_slot)
    -> isize (*)(const std::byte* first, isize step, isize count);

using host_tensor = typed_operand<cpu_kernels>;
using host_input = input<cpu_kernels>;

} // namespace strew::inline STREW_RELEASE::detail
