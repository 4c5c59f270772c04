#pragma once

// Copies, fills and masked fills: each thread moves one piece, in the order of the destination's
// memory.

#include "strew/cuda/loops/fit.hpp"
#include "strew/engine/jobs.hpp"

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
void start_copy(const operand& dst, const operand& src) {
  plan<2> loops(order::memory, {{dst.axes, dst.item_size}, {src.axes, src.item_size}});
  pair_fastest_axes(loops);
  const piece_map<2> pieces(loops, dst.data, dst.item_size, lanes_for<Source::size>);
  launch(pieces.threads(), copy_kernel<Source>{dst.data, Source(src), pieces});
}

/// Copies `src`, broadcast and converted, to `dst`. They must not meet.
inline void copy_elements(const operand& dst, const operand& src) {
  src.reading_kernel().as<void (*)(const operand&, const operand&)>()(dst, src);
}

class copy_loop : public loop {
public:
  explicit copy_loop(const copy_job& work) : work_(work) {}

  bool check_data(const char* op) const {
    return !work_.value.may_not_fit() || gpu::check_fit(op, work_.value, work_.part.axes);
  }

  void write(const operand& out) const { gpu::copy_elements(out, work_.value); }

private:
  const copy_job& work_;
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
void start_blend(const blend_job& work, const operand& out) {
  const plan<3> loops(order::memory, {{out.axes, out.item_size},
                                      {work.mask.axes, work.mask.item_size},
                                      {work.value.axes, work.value.item_size}});
  const piece_map<3> pieces(loops, out.data, out.item_size, lanes_for<Source::size>);
  launch(pieces.threads(),
         blend_kernel<Source>{out.data, truth_source(work.mask), Source(work.value), pieces});
}

/// For a job whose kernel does all that there is to do.
template <class Job>
class plain_loop : public loop {
public:
  explicit plain_loop(const Job& work) : work_(work) {}

  void write(const operand& out) const {
    work_.kernel.template as<void (*)(const Job&, const operand&)>()(work_, out);
  }

protected:
  const Job& work_;
};

class blend_loop : public plain_loop<blend_job> {
public:
  using plain_loop::plain_loop;

  bool check_data(const char* op) const {
    const operand& mask = work_.mask;
    return !work_.value.may_not_fit() ||
           gpu::check_fit(
               op, work_.value, *work_.shape,
               {.flags = truth_source(mask),
                .places = element_map(broadcast(mask.axes, *work_.shape), mask.item_size)});
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
