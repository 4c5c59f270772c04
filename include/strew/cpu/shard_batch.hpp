#pragma once

// Draws a batch of a shard. Its elements have the positions that they would in the global tensor: a
// row of the box is a run of neighbours. Long runs are batches like any other; short ones are
// scattered.

#include "strew/cpu/device.hpp"
#include "strew/cpu/kernels/samplers.hpp"
#include "strew/plan/plan.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

STREW_NOINLINE inline void draw_shard(const sample_batch& batch, std::size_t parameters,
                                      isize item_size, sampler_kernel for_run,
                                      sampler_kernel for_scattered) {
  const plan<1> places(order::logical, {{*batch.places, 1}});
  const isize length = places.axes[0].extent;
  const isize step = places.axes[0].steps[0];
  const bool has_long_runs = step == 1 && (length >= 48 || length == places.size);
  const std::uint64_t origin = batch.start.position - static_cast<std::uint64_t>(batch.first);
  std::uint64_t scattered[most_scattered + 8] = {};
  parameter_span spans[max_prepared];
  sample_batch part = batch;
  part.parameters = spans;
  part.scattered = has_long_runs ? nullptr : scattered;
  isize left_in_run = length - batch.first % length;
  for (isize done = 0; done < batch.count; done += part.count) {
    part.count = std::min(batch.count - done, has_long_runs ? left_in_run : most_scattered);
    for (isize i = 0; i < part.count;) {
      const isize count = std::min(left_in_run, part.count - i);
      part.start.position =
          origin + static_cast<std::uint64_t>(places.offset(0, batch.first + done + i));
      std::uint64_t position = part.start.position;
      for (isize k = 0; !has_long_runs && k < count; k += 8) {
        STREW_UNROLL(8)
        for (isize lane = 0; lane < 8; ++lane, position += static_cast<std::uint64_t>(step)) {
          scattered[i + k + lane] = position;
        }
      }
      i += count;
      left_in_run = left_in_run == count ? length : left_in_run - count;
    }
    part.out = batch.out + done * item_size;
    for (std::size_t p = 0; p < parameters; ++p) {
      spans[p] = batch.parameters[p].from(done);
    }
    (has_long_runs ? for_run : for_scattered)(part);
  }
}

template <distribution Law, class T, class Real>
sampler_kernel choose_kernel(samples_shard<Law, T, Real> /*key*/) {
  return [](const sample_batch& batch) {
    draw_shard(batch, prepared_count<Law>, size_of<T>, cpu::kernel(samples<Law, T, Real>()),
               cpu::kernel(samples_scattered<Law, T, Real>()));
  };
}

template <distribution Law, class T, class Real>
sampler_kernel choose_kernel(samples_by_row<Law, T, Real> /*key*/) {
  return cpu::kernel(samples<Law, T, Real>());
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
