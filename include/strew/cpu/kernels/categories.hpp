#pragma once

// multinomial builds the tree of each line while it checks the weights, and then draws from it.

#include "strew/cpu/kernels/line_batch.hpp"
#include "strew/cpu/kernels/samplers.hpp"
#include "strew/engine/categories.hpp"
#include "strew/random/guide_table.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Weight>
weight_tree<Weight> tree_of(const category_task& task, const line_batch& batch, isize number) {
  std::byte* kept = batch.kept.line(number);
  return {task.shape, batch.x.line(number), batch.x.step, reinterpret_cast<double*>(kept),
          task.replacement ? nullptr : reinterpret_cast<std::uint16_t*>(kept + task.node_bytes())};
}

inline bool has_guide(const category_task& task) {
  return task.replacement && guide_table::pays_for(task.shape.length, task.count);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/categories.inl"
#include "strew/cpu/simd/for_each_backend.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// PyTorch's method takes as much scratch memory as a `guide_table`.
template <bool Replays>
line_needs needs_of_categories(const category_task& task, const line_batch& all) {
  return {.check_cost = all.x.length * all.x.item_size,
          .write_cost = std::min<isize>(task.count, 1 << 20) * 1024,
          .kept = task.node_bytes() + task.mark_bytes(),
          .scratch = Replays || has_guide(task) ? all.x.length * guide_table::bytes_per_weight : 0};
}

template <class Weight>
STREW_COLD bool refuse_weights(const char* op, const category_task& task, const line_batch& line) {
  return refuse_row(op, line.first, tree_of<Weight>(task, line, 0).count_drawable(task.needed()),
                    task.needed());
}

template <class Weight>
line_kernels<category_task> choose_kernel(weighs<Weight> /*key*/) {
  return {needs_of_categories<false>, STREW_KERNEL(draw_categories<Weight>),
          STREW_KERNEL(build_trees<Weight>), refuse_weights<Weight>};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
