#pragma once

// multinomial builds the rows' trees a level at a time, with a thread for each node. Then each draw
// has a thread; or each row, if a draw changes the tree.

#include "strew/cuda/loops/sampling_loop.hpp"
#include "strew/random/weight_tree.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The trees of all rows.
struct forest {
  template <class Weight>
  STREW_ANYWHERE weight_tree<Weight> tree(isize row) const {
    return {shape, weights + rows.at(row).of[0], step, nodes + row * shape.nodes(),
            taken != nullptr ? taken + row * shape.nodes_on(0) : nullptr};
  }

  tree_shape shape;
  const std::byte* weights;
  isize step;
  offset_map<1> rows;
  double* nodes;
  std::uint16_t* taken;
};

template <class Weight>
struct node_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto row = static_cast<std::uint64_t>(thread);
    const auto node = static_cast<isize>(per_row.take_remainder(row));
    const weight_tree<Weight> tree = trees.tree<Weight>(static_cast<isize>(row));
    if (level == 0 && tree.taken != nullptr) {
      tree.taken[node] = 0;
    }
    tree.settle(level, node);
  }

  forest trees;
  int level;
  divider per_row;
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
    per_row.take_remainder(row);
    const weight_tree<Weight> tree = trees.tree<Weight>(static_cast<isize>(row));
    scalar::philox_source source = start.source;
    std::uint64_t first = start.position(); // as if the whole result came from this stream
    if (start.rows != nullptr) {
      auto owner = static_cast<std::uint64_t>(thread * per_thread);
      per_stream.take_remainder(owner);
      const stream_point own = start.of_row(owner);
      source = scalar::philox_source(own.seed, own.stream);
      first = own.position - owner * static_cast<std::uint64_t>(start.row_size);
    }
    STREW_KEEP_LOOP
    for (isize draw = thread * per_thread; draw < (thread + 1) * per_thread; ++draw) {
      const std::uint64_t random =
          source.extra(domain::multinomial, first + static_cast<std::uint64_t>(draw));
      store_index(out + results.at(draw).of[0], tree.draw(random), item_size);
    }
  }

  forest trees;
  stream_start start;
  std::byte* out;
  isize item_size;
  offset_map<1> results;
  isize per_thread;
  divider per_row;    // threads
  divider per_stream; // draws
};

template <class Weight>
bool start_trees(const char* op, const forest& trees, isize rows, isize needed) {
  for (int level = 0; level < trees.shape.levels; ++level) {
    const isize nodes = trees.shape.nodes_on(level);
    launch(rows * nodes, node_kernel<Weight>{trees, level, divider(nodes)});
  }
  return verify(op, rows, drawable_check<Weight>{trees, needed}, drawable_facts{op, needed});
}

template <class Weight>
void start_categories(const forest& trees, const stream_start& start, const device_tensor& out,
                      isize count) {
  const isize per_thread = trees.taken != nullptr ? count : 1;
  launch(out.axes.size() / per_thread,
         category_kernel<Weight>{trees, start, out.data, out.item_size,
                                 element_map(out.axes, out.item_size), per_thread,
                                 divider(count / per_thread), divider(start.row_size)});
}

template <std::same_as<category_job<gpu_kernels>> Job>
class category_loop : public sampling_loop<Job> {
public:
  explicit category_loop(const Job& work) : sampling_loop<Job>(work) {}

  bool check_data(const char* op) {
    const tree_shape shape(work_.row_length());
    const isize rows = work_.per_row == 0 ? 0 : work_.rows().size();
    return rows == 0 || (nodes_.allocate(op, rows, shape.nodes() * size_of<double>) &&
                         taken_.allocate(op, work_.replacement ? 0 : rows,
                                         shape.nodes_on(0) * size_of<std::uint16_t>) &&
                         work_.kernels.build(op, trees(), rows, work_.needed()));
  }

  void write(const device_tensor& out) const {
    if (out.axes.size() > 0) {
      this->with_positions(out.axes.size(), [&](const stream_start& start) {
        work_.kernels.draw(trees(), start, out, work_.per_row);
      });
    }
  }

private:
  forest trees() const {
    const device_tensor& weights = work_.weights;
    return {tree_shape(work_.row_length()),
            weights.data,
            work_.row_step(),
            element_map(work_.rows(), weights.item_size),
            nodes_.data<double>(),
            taken_.data<std::uint16_t>()};
  }

  using sampling_loop<Job>::work_;
  device_buffer nodes_;
  device_buffer taken_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
