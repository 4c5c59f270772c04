#pragma once

// The CPU as the driver sees it.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/loops/choice_loops.hpp"
#include "strew/cpu/loops/copy.hpp"
#include "strew/cpu/loops/expression_loop.hpp"
#include "strew/cpu/loops/indexed_loop.hpp"
#include "strew/cpu/loops/masked_loop.hpp"
#include "strew/cpu/loops/nonzero_loop.hpp"
#include "strew/cpu/loops/sampling_loop.hpp"
#include "strew/cpu/loops/sum_loop.hpp"
#include "strew/cpu/loops/tally_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct cpu_loops {
  using buffer = host_buffer;

  static bool check_ready() { return check_backend(); }
  /// Whether the writes went well: only a device can fail by itself.
  static bool is_sound() { return true; }
  static void copy(const operand& dst, const operand& src) { copy_elements(dst, src); }

  static void compute(const operand& out, std::span<const operand> leaves, leaf_function function) {
    compute_leaves(out, leaves, function);
  }

  static copy_loop loop_for(copy_job& work) { return copy_loop(work); }
  static blend_loop loop_for(blend_job& work) { return blend_loop(work); }
  static masked_loop loop_for(masked_job& work) { return masked_loop(work); }
  static auto loop_for(std::same_as<nonzero_job> auto& work) { return nonzero_loop(work); }

  template <int Most>
  static indexed_loop<Most> loop_for(indexed_job<Most>& work) {
    return indexed_loop<Most>(work);
  }

  template <int Most>
  static tally_loop<Most> loop_for(tally_job<Most>& work) {
    return tally_loop<Most>(work);
  }

  static sampling_loop loop_for(sampling_job& work) { return sampling_loop(work); }
  static auto loop_for(std::same_as<category_job> auto& work) { return category_loop(work); }
  static permutation_loop loop_for(permutation_job& work) { return permutation_loop(work); }
  static sum_loop loop_for(sum_job& work) { return sum_loop(work); }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
