#pragma once

// The GPU as the driver sees it. Loops that launch kernels of their own are templates, so that a
// file compiles only those of the ops that it calls.

#include "strew/cuda/loops/category_loop.hpp"
#include "strew/cuda/loops/copy.hpp"
#include "strew/cuda/loops/indexed_loop.hpp"
#include "strew/cuda/loops/masked_loop.hpp"
#include "strew/cuda/loops/nonzero_loop.hpp"
#include "strew/cuda/loops/sampling_loop.hpp"
#include "strew/cuda/loops/sum_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct loops {
  using buffer = device_buffer;

  static bool check_ready() {
    bool capturing = false; // asking shows a missing driver before anything has changed
    return runtime::ask_capturing(queue().stream, capturing) &&
           (queue().is_deferred == (queue().status != nullptr) ||
            fail(error_kind::device, "stream_scope", "the deferred scope could not be made"));
  }

  static bool is_sound() { return !has_failed(); }
  static void copy(const operand& dst, const operand& src) { gpu::copy_elements(dst, src); }

  static copy_loop loop_for(copy_job& work) { return copy_loop(work); }
  static auto loop_for(blend_job& work) { return blend_loop(work); }
  static plain_loop<sum_job> loop_for(sum_job& work) { return plain_loop<sum_job>{work}; }
  static auto loop_for(std::same_as<masked_job> auto& work) { return masked_loop(work); }
  static auto loop_for(std::same_as<nonzero_job> auto& work) { return nonzero_loop(work); }
  template <int Most>
  static indexed_loop<Most> loop_for(indexed_job<Most>& work) {
    return {work, true};
  }
  template <int Most>
  static indexed_loop<Most> loop_for(tally_job<Most>& work) {
    return {work, work.include_self};
  }
  static auto loop_for(std::same_as<category_job> auto& work) { return category_loop(work); }
  static auto loop_for(std::same_as<sampling_job> auto& work) { return sampling_loop(work); }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
