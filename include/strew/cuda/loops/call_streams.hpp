#pragma once

// The generators of a random op. If one is on the device, a last kernel moves it on.

#include "strew/cuda/generator.hpp"
#include "strew/cuda/loops/parameters.hpp"
#include "strew/cuda/loops/upload.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct advance_kernel {
  STREW_ANYWHERE void operator()(isize /*thread*/) const { *position += count; }

  std::uint64_t* position;
  std::uint64_t count;
};

/// Only the files that use a `User` compile its kernels.
template <class User, class Advance = advance_kernel>
class call_streams {
public:
  /// Null for an op that draws nothing, and then calls no member.
  explicit call_streams(const device_draws* draws)
      : draws_(draws),
        on_device_(draws != nullptr ? static_cast<const device_stream*>(draws->own_state)
                                    : nullptr) {}

  bool check_state(const char* op) {
    return on_device_ != nullptr
               ? on_device_->check_usable(op) &&
                     admit_memory(op, "the generator", on_device_->position(), use_)
               : check_not_capturing(
                     op, queue().stream,
                     "and each replay would repeat the numbers of a host generator; "
                     "use a strew::cuda::generator");
  }

  void ask(device_scratch& scratch, isize elements) {
    rows_ = scratch.ask(draws_->rows != nullptr && elements > 0 ? draws_->rows->count : 0,
                        3 * size_of<isize>);
  }

  bool ready() const {
    return rows_.is_empty() ||
           upload_numbers(rows_.data<isize>(), 3 * draws_->rows->count, [&](isize i) {
             const generator& own = draws_->gen[i / 3];
             const std::uint64_t state[] = {own.seed(), own.stream(), own.position()};
             return static_cast<isize>(state[i % 3]);
           });
  }

  /// Calls `draw` with the start of `count` positions, and moves the generators past them.
  void with_positions(isize count, const auto& draw) const {
    const stream_point start = on_device_ != nullptr
                                   ? stream_point{on_device_->seed, on_device_->stream, 0}
                                   : take_positions(*draws_, count);
    std::uint64_t* position = on_device_ != nullptr ? on_device_->position() : nullptr;
    draw(stream_start{one_lane::philox_source(start.seed, start.stream), start.position, position,
                      rows_.data<std::uint64_t>(),
                      rows_.data() != nullptr ? count / draws_->rows->count : count});
    if (position != nullptr) {
      launch(1, Advance{position, static_cast<std::uint64_t>(count)});
    }
  }

private:
  const device_draws* draws_;
  const device_stream* on_device_;
  runtime::stream_use use_;
  scratch_part rows_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
