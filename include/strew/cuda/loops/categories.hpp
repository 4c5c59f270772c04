#pragma once

// multinomial builds the rows' trees a level at a time, with a thread for each node. Then each draw
// has a thread; or each row, if a draw changes the tree.

#include "strew/cuda/loops/line_loop.hpp"
#include "strew/engine/categories.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The trees of all rows.
struct forest {
  forest(const category_task& task, const line_batch& batch)
      : shape(task.shape), weights(batch.x), nodes(reinterpret_cast<double*>(batch.scratch)),
        taken(task.replacement ? nullptr
                               : reinterpret_cast<std::uint16_t*>(
                                     batch.scratch + batch.count * task.node_bytes())) {}

  template <class Weight>
  STREW_ANYWHERE weight_tree<Weight> tree(isize row) const {
    return {shape, weights.line(row), weights.step, nodes + row * shape.nodes(),
            taken != nullptr ? taken + row * shape.nodes_on(0) : nullptr};
  }

  tree_shape shape;
  line_side weights;
  double* nodes;
  std::uint16_t* taken;
};

template <class Weight>
struct node_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto row = static_cast<std::uint64_t>(thread);
    const auto node = static_cast<isize>(by_row.take_remainder(row));
    const weight_tree<Weight> tree = trees.tree<Weight>(static_cast<isize>(row));
    if (level == 0 && tree.taken != nullptr) {
      tree.taken[node] = 0;
    }
    tree.settle(level, node);
  }

  forest trees;
  int level;
  divider by_row;
};

template <class Weight>
struct drawable_check {
  STREW_ANYWHERE bool is_bad(isize row) const {
    return trees.tree<Weight>(row).count_drawable(needed) < needed;
  }

  STREW_ANYWHERE void record(isize row, std::byte* found) const {
    chunk_of(row).store(found);
    chunk_of(trees.tree<Weight>(row).count_drawable(needed)).store(found + 8);
  }

  forest trees;
  isize needed;
};

struct drawable_facts {
  void report(const std::byte* found) const {
    refuse_row(op, load_element<isize>(found), load_element<isize>(found + 8), needed);
  }

  const char* op;
  isize needed;
};

template <class Weight>
struct category_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto row = static_cast<std::uint64_t>(thread);
    std::byte* to = out.step * static_cast<isize>(by_row.take_remainder(row)) + out.data;
    to += out.starts.at(static_cast<isize>(row)).of[0];
    const weight_tree<Weight> tree = trees.tree<Weight>(static_cast<isize>(row));
    const auto [source, first] = start.of_element(thread * per_thread, per_stream);
    STREW_KEEP_LOOP
    for (isize draw = 0; draw < per_thread; ++draw, to += out.step) {
      const std::uint64_t random =
          source.extra(domain::multinomial, first + static_cast<std::uint64_t>(draw));
      store_index(to, tree.draw(random), out.item_size);
    }
  }

  forest trees;
  stream_start start;
  line_side out;
  isize per_thread;
  divider by_row;     // threads
  divider per_stream; // draws
};

template <class Weight>
bool start_trees(const char* op, const category_task& task, const line_batch& batch) {
  const forest trees(task, batch);
  for (int level = 0; level < trees.shape.levels; ++level) {
    const isize nodes = trees.shape.nodes_on(level);
    launch(batch.count * nodes, node_kernel<Weight>{trees, level, divider(nodes)});
  }
  return verify(op, batch.count, drawable_check<Weight>{trees, task.needed()},
                drawable_facts{op, task.needed()});
}

template <class Weight>
void start_categories(const category_task& task, const line_batch& batch) {
  const isize per_thread = task.replacement ? 1 : task.count;
  launch(batch.count * task.count / per_thread,
         category_kernel<Weight>{{task, batch},
                                 batch.start,
                                 batch.out,
                                 per_thread,
                                 divider(task.count / per_thread),
                                 divider(batch.start.row_size)});
}

template <class Weight>
line_kernels<category_task> choose_kernel(reading<void> /*from*/, weighs<Weight> /*key*/) {
  return {[](const category_task& task, const line_batch& /*all*/) {
            return task.node_bytes() + task.mark_bytes();
          },
          start_categories<Weight>, start_trees<Weight>};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
