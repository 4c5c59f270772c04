#pragma once

// The base of the loops of all indexed ops. It checks the indices, and plans the loops over the
// listed shape for the mover.

#include "strew/cpu/loops/indexed_gate.hpp"
#include "strew/cpu/loops/indexed_result.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline void clear_line(std::byte* first, isize count, isize step, isize item_size) {
  const isize at_once = step == item_size ? count : 1;
  for (isize i = 0; i < count; i += at_once) {
    std::memset(first + i * step, 0, static_cast<std::size_t>(at_once * item_size));
  }
}

class listed_loop : public loop {
public:
  using gate = indexed_gate<false>;

  explicit listed_loop(const indexed_job<cpu_kernels>& work) : work_(work), once_(work) {
    mover_.positions.map = nullptr;
  }

  STREW_NOINLINE bool reads_in_order(const operand& expression, const operand& out) {
    return !work_.gathers && &expression == &work_.source && !work_.listed.is_idle() &&
           is_sequential(plan_for(out, expression), 1, expression.item_size);
  }

  bool check_data(const char* op, host_scratch& /*scratch*/) {
    for (int k = 0; k < work_.listed.index_count; ++k) {
      if (!lists_[k].check(op, work_.indices[k], work_.listed.rule(k))) {
        return false;
      }
    }
    return true;
  }

  STREW_NOINLINE bool takes_copy(const op_call<cpu_kernels>& call) {
    return once_.fits(call) && once_.open(call, plan_for(call.out, work_.source));
  }

  STREW_NOINLINE void write(const host_tensor& out) {
    if (!work_.listed.is_idle()) {
      const plan<3> nest = plan_for(out, work_.source);
      once_.is_open() ? once_.write(mover_, nest) : mover_.run(nest);
    } else if (work_.gathers) {
      for_each_line(out, [&](const std::byte* first, isize step, isize count) {
        clear_line(out.data + (first - out.data), count, step, out.item_size);
      });
    }
  }

protected:
  /// Points the mover at the tensors, and returns its loops: over all of the listed shape, or over
  /// the part that `out` and `source` have along `slab_axis_`.
  STREW_NOINLINE plan<3> plan_for(const operand& out, const operand& source) {
    const listing& listed = work_.listed;
    const bool gathers = work_.gathers;
    const operand& addressed = gathers ? source : out;
    mover_.dst = out.data;
    mover_.item_size = out.item_size;
    mover_.source = &work_.source;
    mover_.src = source.data;
    mover_.gathers = gathers;
    mover_.kernel = work_.kernel;

    position_reader& positions = mover_.positions;
    const bool joins = open_map_ != nullptr;
    positions.count = listed.index_count;
    positions.lists = lists_;

    for (int k = 0; k < positions.count; ++k) {
      lists_[k].data = work_.indices[k].tensor.data;
      positions.weights[k] = listed.scale(k, addressed);
    }
    positions.find_unit();

    const operand& index = work_.indices[0].tensor;
    const layout entries = joins ? open_map_(*this) : listed.aligned(index.axes);
    layout unindexed = listed.unindexed(addressed.axes);
    if (slab_axis_ >= 0) {
      unindexed.shape[slab_axis_] = out.axes.shape[slab_axis_];
    }
    plan<3> nest(order::memory, {{gathers ? out.axes : unindexed, out.item_size},
                                 {gathers ? unindexed : source.axes, source.item_size},
                                 {entries, joins ? 1 : index.item_size}});
    mover_.order_loops(nest);
    return nest;
  }

  const indexed_job<cpu_kernels>& work_;
  indexed_mover mover_;
  index_list lists_[max_rank];
  indexed_result once_;
  int slab_axis_ = -1;
  /// If the reader has a map: opens it, and returns the layout of the entries' codes.
  layout (*open_map_)(listed_loop& self) = nullptr;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
