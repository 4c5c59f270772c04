#pragma once

// The kernels that go through a list of positions.

#include "strew/core/reducers.hpp"
#include "strew/cpu/kernels/copies.hpp"
#include "strew/engine/indexed.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Two indices of 64 bits with none to wrap or skip, which a kernel joins as it goes.
struct index_pair {
  struct loop {
    isize extent;
    isize dst_step;
    isize src_step;
    isize index_steps[2];
  };

  const std::byte* indices[2];
  isize scales[2];
  loop loops[3]; // over single elements, innermost first
};

/// Two loops over lines. For each line, one side moves on by its position times `scale`.
struct indexed_block {
  std::byte* dst;
  const std::byte* src;
  const std::byte* positions; // of isize
  isize scale;
  /// Positions are below this.
  isize limit;
  /// Whether a position may be negative. A scatter then leaves its line out, and a gather clears
  /// it.
  bool has_skips;
  guided_axis outer;
  guided_axis inner;
  block_axis cols;
  /// If not null, it stands for all but `dst` and `src`.
  const index_pair* pair = nullptr;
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

struct tally_kernels {
  isize tally_size;
  void (*open)(const tally_block&);
  void (*take)(const indexed_block&);
  void (*close)(const tally_block&);
};

/// Reads indices, and adds `wrap` to the negative ones. Returns whether all then lie in [0,
/// `greatest`].
using index_kernel = bool (*)(const std::byte* indices, isize step, isize count, isize wrap,
                              isize greatest, isize* positions);

auto kernel_in_slot(cpu_kernels, index_slot) -> index_kernel;
auto kernel_in_slot(cpu_kernels, indexed_slot) -> void (*)(const indexed_block&);
auto kernel_in_slot(cpu_kernels, tally_slot) -> tally_kernels;

} // namespace strew::inline STREW_RELEASE::detail

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// What a gather reads for a skipped index.
template <isize Size>
inline constexpr std::byte zeros[Size > 256 ? Size : 256] = {};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/positions.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/index_pairs.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/indexed.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/reduce.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Index>
auto choose_kernel(reads_indices<Index> /*key*/) {
  return STREW_KERNEL(read_positions<Index>);
}

template <std::size_t Size, indexed_move Move>
auto choose_kernel(moves_indexed<Size, Move> /*key*/) {
  return STREW_KERNEL(copy_indexed<Size, Move>);
}

template <class T, reduction Reduce>
auto choose_kernel(reduces<T, Reduce> /*key*/) {
  return STREW_KERNEL(combine_indexed<typename reducer<T, Reduce>::number, T, Reduce>);
}

template <class T, reduction Reduce>
tally_kernels choose_kernel(tallies<T, Reduce> /*key*/) {
  using tally = typename reducer<T, Reduce>::tally;
  constexpr reduction step =
      Reduce == reduction::mean && !std::integral<T> ? reduction::add : Reduce;
  return {size_of<tally>, STREW_KERNEL(open_tallies<T, step>),
          STREW_KERNEL(combine_indexed<tally, T, step>), STREW_KERNEL(close_tallies<T, Reduce>)};
}

/// A gather converts after its kernel has run.
template <class From, std::size_t Size>
moves_indexed<sizeof(From), indexed_move::gather>
key_reading(moves_indexed<Size, indexed_move::gather> key);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
