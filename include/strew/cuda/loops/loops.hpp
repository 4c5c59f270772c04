#pragma once

// The GPU as the driver sees it. Loops that launch kernels of their own are templates, so that a
// file compiles only those of the ops that it calls. None has a gate, as every call is a launch.

#include "strew/cuda/loops/copy.hpp"
#include "strew/cuda/loops/fit.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct gpu_loops {
  using kernels = gpu_kernels;
  using buffer = device_buffer;
  using scratch = device_scratch;

  /// Lives for the length of a call.
  class visit {
  public:
    bool begin(const op_call<gpu_kernels>& call, std::span<input<gpu_kernels>* const> inputs) {
      bool capturing = false; // asking shows a missing driver before anything has changed
      if (!runtime::ask_capturing(queue().stream, capturing)) {
        return false;
      }
      if (!capturing) {
        runtime::release_parked(queue().stream);
      }
      const auto admit = [&](const device_tensor* tensor) {
        return tensor->is_on_host || tensor->axes.size() == 0 ||
               admit_memory(call.op, "a tensor", tensor->data, use_);
      };
      return (queue().is_deferred == (queue().status != nullptr) ||
              fail(error_kind::device, "stream_scope", "the deferred scope could not be made")) &&
             check_in_reach(call.op, "the deferred scope", queue().status) && admit(&call.out) &&
             admit(&call.x) && std::all_of(inputs.begin(), inputs.end(), admit);
    }

  private:
    runtime::stream_use use_;
  };

  static void copy(const device_tensor& dst, const device_tensor& src) {
    gpu::copy_elements(dst, src);
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
