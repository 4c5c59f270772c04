#pragma once

// The GPU as the driver sees it. Loops that launch kernels of their own are templates, so that a
// file compiles only those of the ops that it calls.

#include "strew/cuda/loops/category_loop.hpp"
#include "strew/cuda/loops/copy.hpp"
#include "strew/cuda/loops/fit.hpp"
#include "strew/cuda/loops/indexed_loop.hpp"
#include "strew/cuda/loops/masked_loop.hpp"
#include "strew/cuda/loops/nonzero_loop.hpp"
#include "strew/cuda/loops/sampling_loop.hpp"
#include "strew/cuda/loops/selection_loop.hpp"
#include "strew/cuda/loops/sum_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct gpu_loops {
  /// Every call is a launch, which no gate would shorten.
  template <class Job>
  using gate_for = void;
  using buffer = device_buffer;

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

  static bool check_fit(const char* op, const device_tensor& value, const auto& used) {
    return gpu::check_used_fit(op, value, used);
  }

  static bool check_parameter(const char* op, const parameter_rule& rule,
                              const device_parameter& given) {
    return given.check(op, rule, given);
  }
  static void copy(const device_tensor& dst, const device_tensor& src) {
    gpu::copy_elements(dst, src);
  }

  static copy_loop loop_for(copy_job<gpu_kernels>& work) { return copy_loop(work); }
  static auto loop_for(blend_job<gpu_kernels>& work) {
    return plain_loop<blend_job<gpu_kernels>>{work};
  }
  static auto loop_for(sum_job<gpu_kernels>& work) {
    return plain_loop<sum_job<gpu_kernels>>{work};
  }
  static auto loop_for(std::same_as<masked_job<gpu_kernels>> auto& work) {
    return masked_loop(work);
  }
  static auto loop_for(std::same_as<nonzero_job<gpu_kernels>> auto& work) {
    return nonzero_loop(work);
  }
  static auto loop_for(std::same_as<indexed_job<gpu_kernels>> auto& work) {
    return indexed_loop(work, true);
  }

  static auto loop_for(std::same_as<tally_job<gpu_kernels>> auto& work) {
    return indexed_loop(work, work.include_self);
  }
  static auto loop_for(std::same_as<selection_job<gpu_kernels>> auto& work) {
    return selection_loop(work);
  }
  static auto loop_for(std::same_as<category_job<gpu_kernels>> auto& work) {
    return category_loop(work);
  }
  static auto loop_for(std::derived_from<sampling_job<gpu_kernels>> auto& work) {
    return sampling_loop(work);
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
