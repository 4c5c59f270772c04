#pragma once

#include <algorithm>
#include <utility>

#include "strew/core/layout.hpp"
#include "strew/cpu/kernel_types.hpp"

// How the copy kernel cuts up a block. This is the same for every backend and element size.

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Whether a side of the block is faster along its rows than along its columns.
inline bool needs_tiles(const block& whole) {
  const auto& [dst, src, rows, cols] = whole;
  return rows.extent > 1 &&
         (magnitude(rows.dst_step) < magnitude(cols.dst_step) ||
          (rows.src_step != 0 && magnitude(rows.src_step) < magnitude(cols.src_step)));
}

/// Rows [row, row + rows) and columns [col, col + cols) of `whole`, cut off at its edges.
inline block part_of(const block& whole, isize row, isize rows, isize col, isize cols) {
  block part = whole;
  part.dst += row * whole.rows.dst_step + col * whole.cols.dst_step;
  part.src += row * whole.rows.src_step + col * whole.cols.src_step;
  part.rows.extent = std::min(rows, whole.rows.extent - row);
  part.cols.extent = std::min(cols, whole.cols.extent - col);
  return part;
}

/// Cuts a block into tiles that fit in the L1 cache, and whose columns are the destination's fast
/// axis.
STREW_NOINLINE inline void for_each_tile(block whole, isize item_size, block_kernel visit) {
  if (magnitude(whole.rows.dst_step) < magnitude(whole.cols.dst_step)) {
    std::swap(whole.rows, whole.cols);
  }
  const isize side = std::max<isize>(128 / item_size, 16);
  const isize rows = whole.cols.extent < side ? 8 * side : side;
  const isize cols = whole.rows.extent < side ? 8 * side : side;
  for (isize r = 0; r < whole.rows.extent; r += rows) {
    for (isize c = 0; c < whole.cols.extent; c += cols) {
      visit(part_of(whole, r, rows, c, cols));
    }
  }
}

/// The longer side makes the better inner loop, unless each of its steps takes another cache line:
/// with a stride of a power of two, those lines would be gone before the next pass.
STREW_NOINLINE inline block with_best_inner_loop(block tile) {
  const auto leaps = [](const block_axis& loop) {
    return std::max(magnitude(loop.dst_step), magnitude(loop.src_step)) >= 64;
  };
  const bool wide = tile.cols.extent >= tile.rows.extent;
  const bool is_square = std::min(tile.cols.extent, tile.rows.extent) >= 8;
  if (leaps(tile.cols) && leaps(tile.rows) && is_square) {
    return tile; // the columns keep the stores together
  }
  if (wide == leaps(wide ? tile.cols : tile.rows)) {
    std::swap(tile.rows, tile.cols);
  }
  return tile;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
