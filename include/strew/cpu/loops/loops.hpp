#pragma once

// The CPU as the driver sees it.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/loops/choice_loops.hpp"
#include "strew/cpu/loops/expression_loop.hpp"
#include "strew/cpu/loops/fit.hpp"
#include "strew/cpu/loops/gates.hpp"
#include "strew/cpu/loops/masked_loop.hpp"
#include "strew/cpu/loops/nonzero_loop.hpp"
#include "strew/cpu/loops/selection_loop.hpp"
#include "strew/cpu/loops/sum_loop.hpp"
#include "strew/cpu/loops/tally_loop.hpp"
#include "strew/cpu/loops/tensor_sampling_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct cpu_loops {
  using K = cpu_kernels;
  using buffer = host_buffer;

  struct visit {
    STREW_INLINE static bool begin(const auto& /*call*/, const auto& /*inputs*/) {
      return check_backend();
    }
  };
  static constexpr auto copy = copy_elements;
  static constexpr auto check_fit = check_used_fit;
  static constexpr auto check_parameter = check_range;
  static constexpr auto compute = compute_leaves;

  template <class Job>
  using gate_for = typename gate_of<Job>::type;

  static copy_loop loop_for(copy_job<K>& work) { return copy_loop(work); }
  static blend_loop loop_for(blend_job<K>& work) { return blend_loop(work); }
  static masked_loop loop_for(masked_job<K>& work) { return masked_loop(work); }
  static auto loop_for(std::same_as<nonzero_job<K>> auto& work) { return nonzero_loop(work); }
  static indexed_loop loop_for(indexed_job<K>& work) { return indexed_loop(work); }
  static tally_loop loop_for(tally_job<K>& work) { return tally_loop(work); }
  static auto loop_for(std::same_as<selection_job<K>> auto& work) { return selection_loop(work); }
  static sampling_loop loop_for(sampling_job<K>& work) { return sampling_loop(work); }
  static auto loop_for(tensor_sampling_job<K>& work) { return tensor_sampling_loop(work); }
  static auto loop_for(std::same_as<category_job<K>> auto& work) { return category_loop(work); }
  static permutation_loop loop_for(permutation_job<K>& work) { return permutation_loop(work); }
  static sum_loop loop_for(sum_job<K>& work) { return sum_loop(work); }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
