#pragma once

// What a kernel cannot read where it lies passes through a buffer, a box at a time: elements that
// convert, the values of an expression, or a strided mask.

#include "strew/cpu/loops/copy_box.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Stack space for that. A few of these fit in the L1 cache, and on a thread of 64 KiB.
template <isize Bytes>
struct stack_buffer {
  static constexpr isize capacity = Bytes;

  alignas(64) std::byte bytes[capacity];
};

using staging = stack_buffer<8192>;

/// For loops that must follow the logical order: the more rows of a transposed tensor it holds, the
/// less often each cache line is fetched. It leaves no room for an expression's buffers.
using wide_staging = stack_buffer<16384>;

inline bool needs_staging(const host_input& tensor) {
  return tensor.conversion != nullptr || tensor.produce != nullptr;
}

/// How many elements of `tensor` one box may stage. Those of an expression are fewer, so that its
/// leaves stay in the cache for the write.
inline isize staged_at_once(const host_input& tensor) {
  const isize fitting = staging::capacity / std::max(tensor.item_size, tensor.value_size());
  return tensor.produce != nullptr ? std::min(fitting, cached_steps) : fitting;
}

/// Whether a plan's steps go through `member` from its first element to its last.
template <int N>
bool is_sequential(const plan<N>& nest, int member, isize item_size) {
  for (isize a = 0, step = item_size; a < nest.rank; step *= nest.axes[a++].extent) {
    if (nest.axes[a].extent > 1 && nest.axes[a].steps[member] != step) {
      return false;
    }
  }
  return true;
}

/// `pair` goes through dense values of `tensor` and the places that they would have in its memory.
STREW_NOINLINE inline void produce_box(const plan<2>& pair, const host_input& tensor,
                                       std::byte* out) {
  const bool has_lines = pair.axes[0].steps[1] == tensor.item_size;
  const isize count = has_lines ? pair.axes[0].extent : 1;
  for_each_step(pair, has_lines ? 1 : 0, [&](const isize* offsets) {
    tensor.produce(tensor, offsets[1] / tensor.item_size, count, out);
    out += count * tensor.item_size;
  });
}

STREW_NOINLINE inline void produce_converted(const plan<2>& pair, const host_input& tensor,
                                             std::byte* out) {
  alignas(64) std::byte produced[staging::capacity / 4]; // the stack is at its deepest here
  for_each_box(pair, 0, pair.size, size_of<decltype(produced)> / tensor.item_size,
               [&](const plan<2>& part) {
                 produce_box(part, tensor, produced);
                 tensor.reading_kernel()({out + part.origins[0],
                                          produced,
                                          {1, 0, 0},
                                          {part.size, tensor.value_size(), tensor.item_size}});
               });
}

/// Puts the elements that `box` reads of `tensor` in `buffer`, and makes `member` address them.
template <int N>
STREW_NOINLINE const std::byte* stage(plan<N>& box, int member, const host_input& tensor,
                                      staging& buffer) {
  plan<2> pair = redirect_to_buffer(box, member, tensor.value_size());
  STREW_ASSERT(pair.size * tensor.value_size() <= staging::capacity);
  if (tensor.produce == nullptr) {
    copy_box(pair, buffer.bytes, tensor.data, copy_way(tensor));
  } else {
    (tensor.conversion == nullptr ? produce_box : produce_converted)(pair, tensor, buffer.bytes);
  }
  return buffer.bytes;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
