#pragma once

// The loop of the ops with several indices, or with windows.

#include "strew/cpu/kernels/indexed.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/index_join.hpp"
#include "strew/cpu/loops/indexed_loop.hpp"
#include "strew/cpu/loops/ring.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class joining_loop : public indexed_loop {
public:
  using gate = indexed_gate<true>;

  explicit joining_loop(const indexed_job<cpu_kernels>& work) : indexed_loop(work) {
    if (work.listed.joins()) {
      mover_.positions.map = &map_;
      mover_.positions.join = index_join::join;
      open_map_ = [](listed_loop& base) {
        auto& self = static_cast<joining_loop&>(base);
        return self.map_.open(self.work_);
      };
    }
  }

  bool reads_in_order(const operand& expression, const operand& out) {
    return !has_long_turns(work_.listed) && indexed_loop::reads_in_order(expression, out);
  }

  bool takes_copy(const op_call<cpu_kernels>& call) {
    return !has_long_turns(work_.listed) && indexed_loop::takes_copy(call);
  }

  void write(const host_tensor& out) {
    if (has_long_turns(work_.listed)) {
      return write_ring(work_, lists_[0], out);
    }
    const auto is_ready = [](const index_list& list) {
      return list.are_positions && !list.has_skips;
    };
    if (work_.listed.index_count == 2 && is_ready(lists_[0]) && is_ready(lists_[1]) &&
        !needs_staging(work_.source)) {
      mover_.join_in_kernel = join_in_kernel;
    }
    indexed_loop::write(out);
  }

private:
  static void join_in_kernel(const indexed_mover& mover, const plan<3>& box) {
    const position_reader& reader = mover.positions;
    const entry_map& map = *reader.map;
    plan<4> nest;
    nest.restart_at({box.origins[0], box.origins[1], map.offset(0, box.origins[2]),
                     map.offset(1, box.origins[2])});
    index_pair pair{{}, {reader.weights[0] * reader.unit, reader.weights[1] * reader.unit}, {}};
    for (int a = 0; a < std::max(box.rank, 3); ++a) {
      const plan_axis<3> axis = a < box.rank ? box.axes[a] : plan_axis<3>{1, {}};
      nest.push({axis.extent,
                 {axis.steps[0], axis.steps[1], map.offset(0, axis.steps[2]),
                  map.offset(1, axis.steps[2])}});
    }
    for (int a = 0; a < 3; ++a) {
      const auto& [extent, steps] = nest.axes[a];
      pair.loops[a] = {extent, steps[0], steps[1], {steps[2], steps[3]}};
    }
    indexed_block work{};
    work.pair = &pair;
    for_each_step(nest, 3, [&](const isize* offsets) {
      work.dst = mover.dst + offsets[0];
      work.src = mover.src + offsets[1];
      pair.indices[0] = reader.lists[0].data + offsets[2];
      pair.indices[1] = reader.lists[1].data + offsets[3];
      mover.kernel(work);
    });
  }

  entry_map map_;
};

joining_loop loop_for(joining_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
