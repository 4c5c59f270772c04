#pragma once

// The records that loops hand to the kernels that move elements. Steps are in bytes.

#include "strew/core/function_ref.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct loop_axis {
  isize extent;
  isize dst_step;
  isize src_step;
};

/// The two innermost loops of a plan.
struct block {
  std::byte* dst;
  const std::byte* src;
  loop_axis rows;
  loop_axis cols;
};

using block_kernel = void (*)(const block&);

/// A block with a third loop between its rows and its columns, over `positions`.
struct indexed_block {
  block rest;
  loop_axis indexed;
  const std::byte* positions; // one isize for each step of `indexed`
};

using indexed_kernel = void (*)(const indexed_block&);
using index_reader = bool (*)(const std::byte* indices, isize step, isize count, isize length,
                              isize* positions);

/// Slice `source` of a value is added to slice `position` of the destination.
struct addend {
  isize position;
  isize source;
};

using grouped_add_kernel = void (*)(const block& rest, loop_axis indexed, const addend* addends);

/// A line of cells, one for each byte of `mask`, of which `selected` are true; and the list's line.
struct masked_cells {
  std::byte* dst;
  const std::byte* src;
  const std::byte* mask;
  loop_axis cells;
  isize selected;
  isize cell_bytes;
};

using masked_kernel = void (*)(const masked_cells&);

/// How a sum is accumulated in a wider type, and rounded at the end.
struct sum_kernels {
  isize sum_size;
  block_kernel accumulate;
  void (*round)(std::byte* to, const std::byte* sums, isize count);
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
