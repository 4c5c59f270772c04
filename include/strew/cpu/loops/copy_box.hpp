#pragma once

// Copies one box of a destination and a source, in the order that suits their strides.

#include "strew/cpu/loops/short_axes.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// How the elements of a tensor are read.
struct copy_way {
  explicit copy_way(const host_tensor& tensor)
      : kernel(tensor.reading_kernel()), plain(tensor.copy), item_size(tensor.item_size),
        value_size(tensor.value_size()),
        unpack(tensor.is_packed() ? tensor.conversion->unpack() : nullptr) {}

  bool converts() const { return kernel != plain; }

  block_kernel kernel;
  block_kernel plain;
  isize item_size;
  isize value_size;
  kernel_in<cpu_kernels, unpack_slot> unpack; // for a mask of bits
};

inline void swap_members(plan<2>& pair) {
  std::swap(pair.origins[0], pair.origins[1]);
  for (int a = 0; a < pair.rank; ++a) {
    std::swap(pair.axes[a].steps[0], pair.axes[a].steps[1]);
  }
}

STREW_NOINLINE inline void copy_patches(plan<2>& nest, std::byte* dst, const std::byte* src,
                                        block_kernel kernel) {
  if (!has_small_patches(nest)) {
    pair_fastest_axes(nest);
  }
  if (!has_small_patches(nest)) {
    for_each_block(nest, dst, src, kernel);
    return;
  }
  for_each_box(nest, 0, nest.size, cached_steps, [&](plan<2>& box) {
    put_longest_first(box);
    for_each_block(box, dst, src, kernel);
  });
}

STREW_INLINE void copy_unshuffled(plan<2>& nest, std::byte* dst, const std::byte* src,
                                  const copy_way& way) {
  if (way.unpack == nullptr) {
    return copy_patches(nest, dst, src, way.kernel);
  }
  for_each_step(nest, 2, [&](const isize* offsets) {
    way.unpack({dst + offsets[0], src, block_axis_of(nest.axes[1]), block_axis_of(nest.axes[0])},
               offsets[1]);
  });
}

/// Whether the source can be shuffled into the destination's order. If so, the short loops come
/// first, so that a box has all of them.
STREW_NOINLINE inline bool put_shuffled_first(plan<2>& nest, const copy_way& way) {
  const auto resize = [&](isize from, isize to) {
    for (int a = 0; from != to && a < nest.rank; ++a) {
      nest.axes[a].steps[0] = nest.axes[a].steps[0] / from * to;
    }
  };
  resize(way.value_size, way.item_size);
  const bool can = short_axes().open(nest, way.item_size);
  resize(way.item_size, way.value_size);
  return can;
}

/// A conversion is fast only between contiguous elements, so they are shuffled first.
STREW_NOINLINE inline void convert_shuffled(const plan<2>& nest, std::byte* dst,
                                            const std::byte* src, const copy_way& way) {
  alignas(64) std::byte buffer[4096];
  short_axes shuffle;
  bool shuffles = false;
  // Most boxes are like the one before, and so need no new plans.
  plan<2> opened{};
  plan<2> to_buffer;
  plan<2> from_buffer;
  for_each_box(nest, 0, nest.size, size_of<decltype(buffer)> / way.item_size, [&](plan<2>& box) {
    const isize origins[] = {std::exchange(box.origins[0], 0), std::exchange(box.origins[1], 0)};
    if (box.size != opened.size || box.rank != opened.rank ||
        box.axes[box.rank - 1].extent != opened.axes[box.rank - 1].extent) {
      to_buffer = opened = box;
      to_buffer.follow_first_tensor();
      from_buffer = redirect_to_buffer(to_buffer, 0, way.item_size);
      swap_members(from_buffer);
      shuffles = shuffle.open(to_buffer, way.item_size);
    }
    shuffles ? shuffle.copy(to_buffer, buffer, src + origins[1])
             : copy_patches(to_buffer, buffer, src + origins[1], way.plain);
    copy_patches(from_buffer, dst + origins[0], buffer, way.kernel);
  });
}

/// It leaves `nest` in another order.
STREW_NOINLINE inline void copy_box(plan<2>& nest, std::byte* dst, const std::byte* src,
                                    const copy_way& way) {
  if (way.unpack == nullptr && short_axes::may_apply(nest, way.value_size, way.item_size)) {
    if (short_axes shuffle; !way.converts() && shuffle.open(nest, way.item_size)) {
      return shuffle.copy(nest, dst, src);
    }
    if (way.converts() && put_shuffled_first(nest, way)) {
      return convert_shuffled(nest, dst, src, way);
    }
  }
  copy_unshuffled(nest, dst, src, way);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
