#pragma once

// The CPU's kernels as the engine sees them: their types, and the records that loops hand to them.
// Steps are in bytes.

#include "strew/core/layout.hpp"
#include "strew/random/distribution.hpp"
#include "strew/random/stream.hpp"

#include <algorithm>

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

/// The mask is contiguous along the columns; or else it is constant along them.
struct blend_block {
  std::byte* dst;
  const std::byte* src;
  const std::byte* mask;
  guided_axis rows;
  guided_axis cols;
};

/// A line of cells, one for each byte of `mask`, of which `selected` are true; and the packed line.
struct masked_cells {
  std::byte* dst;
  const std::byte* src;
  const std::byte* mask;
  block_axis cells;
  isize selected;
  isize cell_bytes;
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
  guided_axis outer;
  guided_axis inner;
  block_axis cols;
};

/// Lines of a tensor, `offsets` bytes from `tensor`, beside their tallies and their numbers of
/// terms. In `cols`, the tensor is the destination.
struct tally_block {
  std::byte* tensor;
  std::byte* tallies;
  isize tally_step;
  const isize* offsets;
  const isize* terms;
  isize count;
  block_axis cols;
  bool include_self;
};

/// One value of the working type for each element of a batch. If `step` is 0, all are equal, and
/// `data` holds 64 bytes of them.
struct parameter_span {
  STREW_INLINE parameter_span from(isize element) const { return {data + element * step, step}; }

  const std::byte* data;
  isize step;
};

/// The most elements that a batch with `scattered` positions has.
inline constexpr isize most_scattered = 128;

/// Contiguous elements to draw.
struct sample_batch {
  std::byte* out;
  isize count;
  stream_point start;
  /// As the law's `sample` takes them.
  const parameter_span* parameters;

  // For a generator that is sequential: its state, and the size of all that it draws in the call.
  void* own_state;
  isize total;

  /// For a shard: where each element of the call is in the global tensor.
  const layout* places;
  /// The number of the first element among those.
  isize first;
  /// If not null, each element's own position in the stream. All `most_scattered` can be read.
  const std::uint64_t* scattered;
};

/// A line of results, each of which may depend on those before it.
struct result_line {
  std::byte* out;
  isize item_size;
  isize step;
  isize count;
  stream_point start;
  void* own_state;
};

struct weighted_row;
struct selection_line;

struct cpu_kernels {
  static constexpr bool is_host = true;

  using copy = block_kernel;
  /// Returns how many integers fit another type before the first that does not.
  using fit = isize (*)(const std::byte* first, isize step, isize count);

  using blend = void (*)(const blend_block&);
  using masked = void (*)(const masked_cells&);
  using nonzero = isize (*)(const std::byte* mask, isize length, isize first, isize* positions);

  /// Reads indices, and adds `wrap` to the negative ones. Returns whether all then lie in [0,
  /// `greatest`].
  using index = bool (*)(const std::byte* indices, isize step, isize count, isize wrap,
                         isize greatest, isize* positions);
  using indexed = void (*)(const indexed_block&);

  struct tally {
    isize tally_size;
    void (*open)(const tally_block&);
    indexed take;
    void (*close)(const tally_block&);
  };

  /// How a sum is accumulated in a wider type, and rounded at the end.
  struct sum {
    isize sum_size;
    block_kernel accumulate;
    block_kernel round;
  };

  using selection = void (*)(const selection_line&);

  using range = bool (*)(const std::byte* values, isize count, std::uint64_t least,
                         std::uint64_t greatest);
  struct joint {
    /// Returns how many elements have parameters that go together before the first that does not.
    /// Unless `made` is null, it gets an array for each prepared number, `step` bytes apart.
    isize (*prepare)(const parameter_span* given, isize count, std::byte* made, isize step);
    block_kernel copy; // of those numbers
  };
  using sampler = void (*)(const sample_batch&);

  struct categories {
    isize (*build)(const weighted_row&, isize enough);
    void (*draw)(const weighted_row&, const result_line&);
  };

  using permutation = void (*)(const result_line&);
  using words = void (*)(const stream_point&, domain, isize count, std::uint64_t* out);
};

template <class K>
struct typed_operand;

template <class K>
struct input;

using host_tensor = typed_operand<cpu_kernels>;
using host_input = input<cpu_kernels>;

} // namespace strew::inline STREW_RELEASE::detail
