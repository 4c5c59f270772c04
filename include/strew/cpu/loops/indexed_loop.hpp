#pragma once

// The loop of all indexed ops. It checks the indices, and plans the loops over the listed shape for
// the mover.

#include "strew/cpu/loops/fit.hpp"
#include "strew/cpu/loops/indexed_mover.hpp"
#include "strew/cpu/loops/slice_reorder.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <int Most>
class indexed_loop : public loop {
public:
  explicit indexed_loop(const indexed_job<Most>& work) : work_(work) {}

  bool check_data(const char* op) {
    position_reader<Most>& positions = mover_.positions;
    positions.count = work_.index_count();
    for (int k = 0; k < positions.count; ++k) {
      if (!positions.lists[k].check(op, work_.index(k), work_.rule(k))) {
        return false;
      }
    }
    return !work_.other.may_not_fit() || check_used_fit(op);
  }

  /// Whether the call only reorders the slices of one tensor, and they are worth a copy each.
  bool takes_overlap(const input& tensor, const operand& out) {
    const indexing& how = work_.how;
    const bool reorders = Most == 1 && work_.is_assignment() && &tensor == &work_.other &&
                          how.mode <= index_mode::refuse && out.axes.rank > 0 &&
                          same_shape(how.shape, out.axes) && same_shape(tensor.axes, out.axes) &&
                          same_elements(out, tensor) && how.index_end == how.axis + 1 &&
                          work_.index(0).tensor.axes.rank == 1 &&
                          out.axes.size() * out.item_size >= 256 * out.axes.shape[how.axis] &&
                          out.item_size <= staging::capacity;
    reorders_ |= reorders;
    return reorders;
  }

  bool reserve(const char* op) { return !reorders_ || reorder_.reserve(op, work_.rule(0).length); }

  STREW_NOINLINE void write(const operand& out) {
    if (work_.is_idle()) {
      return;
    }
    if (reorders_) {
      reorder(out);
      return;
    }
    indexed_plan<Most> loops = prepare(out);
    mover_.run(loops);
  }

protected:
  /// Points the mover at the tensors, and returns its loops.
  STREW_INLINE indexed_plan<Most> prepare(const operand& out) {
    const operand& other = work_.other;
    const bool gathers = work_.move == indexed_move::gather;
    const operand& tensor = gathers ? other : out;
    mover_.dst = out.data;
    mover_.src = other.data;
    mover_.item_size = out.item_size;
    mover_.src_size = other.item_size;
    mover_.converts = other.converts;
    mover_.gathers = gathers;
    mover_.kernel = work_.kernel.template as<indexed_kernel>();
    for (int k = 0; k < work_.index_count(); ++k) {
      mover_.positions.data[k] = work_.index(k).tensor.data;
      mover_.positions.scales[k] = work_.scale(k, tensor);
    }
    const layout unindexed = work_.unindexed(tensor.axes);
    return [&]<int... K>(std::integer_sequence<int, K...> /*all*/) {
      return indexed_plan<Most>(
          order::memory,
          {{gathers ? out.axes : unindexed, out.item_size},
           {gathers ? unindexed : other.axes, other.item_size},
           {index_axes(K), K < work_.index_count() ? work_.index(K).tensor.item_size : 1}...});
    }(std::make_integer_sequence<int, Most>());
  }

  const indexed_job<Most>& work_;
  indexed_mover<Most> mover_;

private:
  layout index_axes(int k) const {
    if (k < work_.index_count()) {
      return work_.aligned(work_.index(k).tensor.axes);
    }
    return k == Most - 1 && work_.how.mode == index_mode::circular ? work_.ramp() : layout();
  }

  STREW_COLD bool check_used_fit(const char* op) const {
    return check_fit(op, work_.other, work_.how.shape, [&](isize at) {
      for (int k = 0; work_.how.mode == index_mode::skip && k < work_.index_count(); ++k) {
        const index_input& index = work_.index(k);
        const plan<1> listed(order::logical,
                             {{broadcast(index_axes(k), work_.how.shape), index.tensor.item_size}});
        if (index.as_given(index.tensor.data + listed.offset(0, at)) < 0) {
          return false;
        }
      }
      return true;
    });
  }

  STREW_COLD void reorder(const operand& out) const {
    const index_list& list = mover_.positions.lists[0];
    const operand& index = work_.index(0).tensor;
    isize* sources = reorder_.sources();
    std::iota(sources, sources + list.rule.length, 0);
    for (isize i = 0; i < list.rule.length; ++i) {
      isize position = 0;
      list.read(index.data + i * broadcast_stride(index.axes, 0, 1) * index.item_size, 0, 1,
                &position);
      if (work_.move == indexed_move::gather) {
        sources[i] = position;
      } else if (position >= 0) {
        sources[position] = i;
      }
    }
    reorder_.run(out, work_.how.axis);
  }

  bool reorders_ = false;
  slice_reorder reorder_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
