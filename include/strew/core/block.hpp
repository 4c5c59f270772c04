#pragma once

#include <cstddef>

#include "strew/core/function_ref.hpp"
#include "strew/core/integer.hpp"

// The records that loops hand to kernels. Steps are in bytes.

namespace strew::detail::inline STREW_BUILD {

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

/// Which side of an indexed move is addressed through the index. The other one counts up.
enum class indexed_side { dst, src };

/// A block with a third loop between its rows and its columns, over `positions`.
struct indexed_block {
  block rest;
  loop_axis indexed;
  const std::byte* positions; // one isize for each step of `indexed`
};

using indexed_kernel = void (*)(const indexed_block&);

struct index_kernels {
  bool (*read)(const std::byte* indices, isize step, isize count, isize length, isize* positions);
  bool (*all_are_positions)(const std::byte* indices, isize count, isize length);
  integer (*as_given)(const std::byte* index);
};

/// How a masked move pairs the selected cells of a tensor with a second list of cells.
enum class masked_move {
  expand,   // the k-th selected cell takes cell k of the list
  blend,    // a selected cell takes the list's cell at the same position
  compress, // cell k of the list takes the k-th selected cell
};

/// A line of cells, one for each byte of `mask`, of which `selected` are true; and the list's line.
struct masked_cells {
  std::byte* dst;
  const std::byte* src;
  const std::byte* mask;
  loop_axis cells;
  isize selected;
  isize cell_bytes;
};

struct mask_kernels {
  masked_move kind;
  isize (*count)(const std::byte* mask, isize length);
  void (*runs)(const std::byte* mask, isize length, function_ref<void(isize, isize)> visit);
  void (*move)(const masked_cells&);
};

} // namespace strew::detail::inline STREW_BUILD
