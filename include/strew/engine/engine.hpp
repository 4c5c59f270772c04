#pragma once

// The engine's entry points. This is all that typed code sees of it, and so the line behind which
// strew::compiled has everything compiled once.

#include "strew/core/ranking.hpp"
#include "strew/core/slicing.hpp"
#include "strew/engine/descriptions.hpp"
#include "strew/engine/kernel_keys.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// How many of this thread's calls have gone through the driver's gate.
STREW_PROCESS_WIDE inline constinit thread_local std::uint64_t gated_calls = 0;

/// An op calls one of these, once. It checks the shapes, describes a job and hands that to the
/// driver, and returns false after an error. `Loops` has a device's loop for each job. A result
/// of indices comes with the `greatest` number that its element type holds.
template <class K, class Loops>
struct engine {
  // region.hpp. Messages call the value `name`.
  static bool scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                           const slice_spec& where);
  static bool scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                           const slice_lists& where);
  static bool scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                           const index_spec& where);
  static bool scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                           const diagonal_spec& where);
  static bool scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                           const whole_tensor& where);

  // masked.hpp
  static bool scatter_masked(op_call<K>& call, input<K>&& mask, input<K>&& value, value_count rule,
                             typename K::masked kernel);
  static bool fill_masked(op_call<K>& call, input<K>&& mask, input<K>&& value,
                          typename K::blend kernel);
  static bool select_masked(op_call<K>& call, input<K>&& mask, typename K::masked kernel);
  static bool list_nonzero(op_call<K>& call, std::uint64_t greatest, typename K::nonzero kernel);
  static isize count_nonzero(const char* op, input<K>&& x);

  // indexed.hpp
  static bool gather(op_call<K>& call, const indexing<K>& where, typename K::indexed kernel);
  static bool scatter(op_call<K>& call, const indexing<K>& where, input<K>&& value,
                      reduction reduce, typename K::indexed kernel);
  static bool scatter_combining(op_call<K>& call, const indexing<K>& where, input<K>&& value,
                                const combination<K>& combine);

  // selection.hpp
  static bool select_top(op_call<K>& call, integer k, integer axis, const ranking& order,
                         std::uint64_t greatest, typename K::selection kernel);

  // gradients.hpp
  static bool part_gradient(const gradient_calls<K>& calls, const char* name,
                            const layout& value_shape, const slice_spec& where);
  static bool part_gradient(const gradient_calls<K>& calls, const char* name,
                            const layout& value_shape, const slice_lists& where);
  static bool part_gradient(const gradient_calls<K>& calls, const char* name,
                            const layout& value_shape, const diagonal_spec& where);
  static bool masked_gradient(const gradient_calls<K>& calls, const layout& x_shape, input<K>& mask,
                              const layout& value_shape, typename K::masked compress,
                              typename K::blend blend);
  static bool index_gradient(const gradient_calls<K>& calls, const indexing<K>& where,
                             const index_gradient_kernels<K>& kernels);

  // sampling.hpp
  static bool sample(op_call<K>& call, const draw_spec<K>& draws, typename K::sampler kernel);
  static bool sample_with_tensors(op_call<K>& call, const draw_spec<K>& draws, shape_from shape,
                                  typename K::sampler kernel);
  static bool draw_categories(op_call<K>& call, const draw_spec<K>& draws, integer count,
                              bool replacement, std::uint64_t greatest,
                              const typename K::categories& kernels);
  static bool draw_permutation(op_call<K>& call, const draw_spec<K>& draws, std::uint64_t greatest,
                               typename K::permutation kernel);
  // input_steps.hpp: not for ops, but for the inputs that carry them.
  static bool check_fit(const char* op, const typed_operand<K>& value,
                        const used_elements<K>& used);
  static bool may_fuse(std::span<const typed_operand<K>> leaves, const fusion_offer& offer);
  static void order_leaves(const layout& result, std::span<typed_operand<K>> leaves);
  static void compute(std::span<const typed_operand<K>> leaves, leaf_function function,
                      isize item_size, isize first, isize count, std::byte* out);
};

} // namespace strew::inline STREW_RELEASE::detail
