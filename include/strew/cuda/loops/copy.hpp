#pragma once

// Copies, fills and masked fills: each thread moves one piece, in the order of the destination's
// memory.

#include "strew/cuda/kernels/piece.hpp"
#include "strew/cuda/queue.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <std::size_t Size>
struct copy_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    if (const auto [at, lanes] = pieces.at(thread); lanes != 0) {
      src.load(at.of[1], pieces.step(1), lanes).store(dst + at.of[0], pieces.step(0), lanes);
    }
  }

  std::byte* dst;
  source<Size> src;
  piece_map<2> pieces;
};

template <std::size_t Size>
void start_copy(const operand& dst, const operand& src) {
  plan<2> loops(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  pair_fastest_axes(loops);
  const piece_map<2> pieces(loops, dst.data, dst.item_size, lanes_for<Size>);
  launch(pieces.threads(), copy_kernel<Size>{dst.data, source<Size>(src), pieces});
}

/// Copies `src`, broadcast, to `dst`. They must not meet.
inline void copy_elements(const operand& dst, const operand& src) {
  dst.copy.as<void (*)(const operand&, const operand&)>()(dst, src);
}

class copy_loop : public loop {
public:
  explicit copy_loop(const copy_job& work) : value_(work.value) {}

  void write(const operand& out) const { gpu::copy_elements(out, value_); }

private:
  const operand& value_;
};

template <std::size_t Size>
struct blend_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    const auto [at, lanes] = pieces.at(thread);
    const unsigned chosen =
        lanes == 0 ? 0 : true_lanes<lanes_for<Size>>(mask + at.of[1], pieces.step(1), lanes);
    if (chosen != 0) {
      src.load(at.of[2], pieces.step(2), lanes)
          .store_some(dst + at.of[0], pieces.step(0), lanes, chosen);
    }
  }

  std::byte* dst;
  const std::byte* mask;
  source<Size> src;
  piece_map<3> pieces;
};

template <std::size_t Size>
void start_blend(const blend_job& work, const operand& out) {
  const plan<3> loops(
      order::memory,
      {{out.axes, out.item_size}, {work.mask.axes, 1}, {work.value.axes, work.value.item_size}});
  const piece_map<3> pieces(loops, out.data, out.item_size, lanes_for<Size>);
  launch(pieces.threads(),
         blend_kernel<Size>{out.data, work.mask.data, source<Size>(work.value), pieces});
}

/// For a job whose kernel does all that there is to do.
template <class Job>
class plain_loop : public loop {
public:
  explicit plain_loop(const Job& work) : work_(work) {}

  void write(const operand& out) const {
    work_.kernel.template as<void (*)(const Job&, const operand&)>()(work_, out);
  }

private:
  const Job& work_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
