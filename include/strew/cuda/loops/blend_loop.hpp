#pragma once

// masked_fill: each thread has one piece, in the order of the destination's memory.

#include "strew/cuda/loops/copy.hpp"
#include "strew/engine/masked.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

auto kernel_in_slot(gpu_kernels, blend_slot)
    -> void (*)(const blend_job<gpu_kernels>&, const device_tensor& out, const std::byte* kept);

template <class Source>
struct blend_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    const auto [at, lanes] = pieces.at(thread);
    const unsigned chosen =
        lanes == 0 ? 0 : mask.load<lanes_for<Source::size>>(at.of[1], pieces.step(1), lanes);
    if (kept != nullptr && lanes != 0) {
      auto all = piece<Source::size>::load(kept + at.of[0], pieces.step(0), lanes);
      const auto values = src.load(at.of[2], pieces.step(2), lanes);
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < lanes_for<Source::size>; ++lane) {
        if ((chosen >> lane & 1) != 0) {
          all.set(lane, values.get(lane));
        }
      }
      all.store(dst + at.of[0], pieces.step(0), lanes);
    } else if (chosen != 0) {
      src.load(at.of[2], pieces.step(2), lanes)
          .store_some(dst + at.of[0], pieces.step(0), lanes, chosen);
    }
  }

  std::byte* dst;
  const std::byte* kept; // out of place: `x`, in the layout of the result
  truth_source mask;
  Source src;
  piece_map<3> pieces;
};

template <class Source>
void start_blend(const blend_job<gpu_kernels>& work, const device_tensor& out,
                 const std::byte* kept) {
  const plan<3> nest(order::memory, {{out.axes, out.item_size},
                                     {work.mask.axes, work.mask.item_size},
                                     {work.source.axes, work.source.item_size}});
  const piece_map<3> pieces(nest, out.data, out.item_size, lanes_for<Source::size>);
  launch(pieces.threads(), blend_kernel<Source>{out.data, kept, truth_source(work.mask),
                                                Source(work.source), pieces});
}

template <class Source, std::size_t Size>
auto choose_kernel(reading<Source> /*from*/, blends<Size> /*key*/) {
  return &start_blend<source_or<Source, Size>>;
}

class blend_loop : public loop {
public:
  explicit blend_loop(const blend_job<gpu_kernels>& work) : work_(work) {}

  bool takes_copy(const op_call<gpu_kernels>& call) {
    x_ = call.x.conversion == nullptr && !call.x.is_on_host && same_steps(call.out, call.x)
             ? &call.x
             : nullptr;
    return x_ != nullptr;
  }

  void write(const device_tensor& out) const {
    work_.kernel(work_, out, x_ != nullptr ? x_->data : nullptr);
  }

private:
  const blend_job<gpu_kernels>& work_;
  const device_tensor* x_ = nullptr;
};

blend_loop loop_for(blend_job<gpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
