#pragma once

// masked_fill: each thread has one piece, in the order of the destination's memory.

#include "strew/cuda/loops/copy.hpp"
#include "strew/engine/masked.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

auto kernel_in_slot(gpu_kernels, blend_slot)
    -> void (*)(const blend_job<gpu_kernels>&, const device_tensor& out);

template <class Source>
struct blend_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    const auto [at, lanes] = pieces.at(thread);
    const unsigned chosen =
        lanes == 0 ? 0 : mask.load<lanes_for<Source::size>>(at.of[1], pieces.step(1), lanes);
    if (chosen != 0) {
      src.load(at.of[2], pieces.step(2), lanes)
          .store_some(dst + at.of[0], pieces.step(0), lanes, chosen);
    }
  }

  std::byte* dst;
  truth_source mask;
  Source src;
  piece_map<3> pieces;
};

template <class Source>
void start_blend(const blend_job<gpu_kernels>& work, const device_tensor& out) {
  const plan<3> nest(order::memory, {{out.axes, out.item_size},
                                     {work.mask.axes, work.mask.item_size},
                                     {work.source.axes, work.source.item_size}});
  const piece_map<3> pieces(nest, out.data, out.item_size, lanes_for<Source::size>);
  launch(pieces.threads(),
         blend_kernel<Source>{out.data, truth_source(work.mask), Source(work.source), pieces});
}

template <class Source, std::size_t Size>
auto choose_kernel(reading<Source> /*from*/, blends<Size> /*key*/) {
  return &start_blend<source_or<Source, Size>>;
}

class blend_loop : public loop {
public:
  explicit blend_loop(const blend_job<gpu_kernels>& work) : work_(work) {}

  void write(const device_tensor& out) const { work_.kernel(work_, out); }

private:
  const blend_job<gpu_kernels>& work_;
};

blend_loop loop_for(blend_job<gpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
