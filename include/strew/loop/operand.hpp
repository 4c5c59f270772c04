#pragma once

#include "strew/core/block.hpp"
#include "strew/core/layout.hpp"

namespace strew::detail::inline STREW_BUILD {

/// A tensor with its element type erased to a size, and to the kernel that copies that size. Inputs
/// use the same record as destinations; nothing writes through them.
struct operand {
  std::byte* data;
  isize item_size;
  block_kernel copy;
  layout axes;

  void advance(isize elements) { data += elements * item_size; }
  operand with(const layout& other) const { return {data, item_size, copy, other}; }
};

} // namespace strew::detail::inline STREW_BUILD
