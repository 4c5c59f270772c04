#pragma once

// Copies, fills and masked fills: each thread moves one piece, in the order of the destination's
// memory.

#include "strew/cuda/kernels/source.hpp"
#include "strew/cuda/queue.hpp"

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

class copy_loop : public loop {
public:
  explicit copy_loop(const copy_job<gpu_kernels>& work) : work_(work) {}

  void write(const device_tensor& out) const { gpu::copy_elements(out, work_.source); }

private:
  const copy_job<gpu_kernels>& work_;
};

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

/// For a job whose kernel does all that there is to do.
template <class Job>
class plain_loop : public loop {
public:
  explicit plain_loop(const Job& work) : work_(work) {}

  void write(const device_tensor& out) const { work_.kernel(work_, out); }

private:
  const Job& work_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
