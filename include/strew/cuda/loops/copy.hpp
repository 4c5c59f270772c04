#pragma once

// Copies and fills: each thread moves one piece, in the order of the destination's memory.

#include "strew/cuda/kernels/source.hpp"
#include "strew/cuda/queue.hpp"
#include "strew/engine/region.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <class Source>
struct copy_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    if (const auto [at, lanes] = pieces.at(thread); lanes != 0) {
      src.load(at.of[1], pieces.step(1), lanes).store(dst + at.of[0], pieces.step(0), lanes);
    }
  }

  std::byte* dst;
  Source src;
  piece_map<2> pieces;
};

template <class Source>
void start_copy(const device_tensor& dst, const device_tensor& src) {
  plan<2> nest(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  pair_fastest_axes(nest);
  const piece_map<2> pieces(nest, dst.data, dst.item_size, lanes_for<Source::size>);
  launch(pieces.threads(), copy_kernel<Source>{dst.data, Source(src), pieces});
}

/// Copies `src`, broadcast and converted, to `dst`. They must not meet.
inline void copy_elements(const device_tensor& dst, const device_tensor& src) {
  src.reading_kernel()(dst, src);
}

inline void clear_elements(const device_tensor& dst) {
  std::byte zero[largest_element] = {};
  gpu::copy_elements(dst, {{zero, dst.item_size, layout()}, dst.copy, nullptr, true});
}

template <std::size_t Size>
auto choose_kernel(reading<void> /*from*/, copies<Size> /*key*/) {
  return &start_copy<source<Size>>;
}

template <class To, class From>
  requires has_arithmetic<To> && has_arithmetic<From>
auto choose_kernel(reading<void> /*from*/, converts<To, From> /*key*/) {
  return &start_copy<converting_source<To, From>>;
}

class region_loop : public loop {
public:
  explicit region_loop(const copy_job<gpu_kernels>& work) : work_(work) {}

  void write(const device_tensor& out) const { gpu::copy_elements(out, work_.source); }

private:
  const copy_job<gpu_kernels>& work_;
};

region_loop loop_for(copy_job<gpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
