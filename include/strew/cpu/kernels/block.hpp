#pragma once

// The records that loops hand to the kernels that move elements. Steps are in bytes.

#include "strew/core/function_ref.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The bytes of a mask that `nonzero_bits` makes one word of.
inline constexpr isize mask_word = 64;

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

/// Returns how many integers fit another type before the first that does not.
using fit_kernel = isize (*)(const std::byte* first, isize step, isize count);

struct listed_axis {
  isize extent;
  isize dst_step;
  isize src_step;
  isize position_step;
};

/// Two loops over lines. For each line, one side moves on by its position times `scale`.
struct indexed_block {
  std::byte* dst;
  const std::byte* src;
  const std::byte* positions; // of isize
  isize scale;
  /// Positions are below this.
  isize limit;
  /// Whether a position may be negative, which leaves its line out.
  bool has_skips;
  listed_axis outer;
  listed_axis inner;
  loop_axis cols;
};

using indexed_kernel = void (*)(const indexed_block&);

/// Reads indices, and adds `wrap` to the negative ones. Returns whether all then lie in [0,
/// `greatest`].
using index_reader = bool (*)(const std::byte* indices, isize step, isize count, isize wrap,
                              isize greatest, isize* positions);

/// Lines of a tensor, `offsets` bytes from `tensor`, beside their tallies and their numbers of
/// terms. In `cols`, the tensor is the destination.
struct tally_block {
  std::byte* tensor;
  std::byte* tallies;
  isize tally_step;
  const isize* offsets;
  const isize* terms;
  isize count;
  loop_axis cols;
  bool include_self;
};

struct tally_kernels {
  isize tally_size;
  void (*open)(const tally_block&);
  indexed_kernel take;
  void (*close)(const tally_block&);
};

using listing_kernel = isize (*)(const std::byte* mask, isize length, isize first,
                                 isize* positions);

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
  block_kernel round;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
