#pragma once

// The loop of the ops with one index and a tensor for a value, which may be the destination itself.

#include "strew/cpu/loops/listed_loop.hpp"
#include "strew/cpu/loops/slice_reorder.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class indexed_loop : public listed_loop {
public:
  using listed_loop::listed_loop;

  /// Whether the call only rearranges one tensor along an axis. If its slices are long runs of
  /// memory, each is worth a copy of its own. If not, it goes through scratch memory in slabs.
  STREW_COLD bool takes_overlap(const operand& tensor, const operand& out) {
    const listing& listed = work_.listed;
    if (&tensor != &work_.source || listed.index_count != 1 || work_.reduce != reduction::assign ||
        listed.mode.has_windows() || out.axes.rank == 0 || listed.is_idle() ||
        (work_.gathers && lists_[0].has_skips) || !same_shape(listed.shape, out.axes) ||
        !same_shape(tensor.axes, out.axes) || !same_elements(out, work_.source)) {
      return false;
    }
    const isize stride = magnitude(out.axes.strides[listed.axis]);
    isize run_bytes = out.item_size;
    int outermost = listed.axis;
    for (int a = 0; a < out.axes.rank; ++a) {
      const isize own = out.axes.shape[a] > 1 ? magnitude(out.axes.strides[a]) : stride;
      run_bytes *= own < stride ? out.axes.shape[a] : 1;
      outermost = own > magnitude(out.axes.strides[outermost]) ? a : outermost;
    }
    reorders_ = run_bytes >= 256 && out.item_size <= staging::capacity &&
                listed.index_end == listed.axis + 1 && work_.indices[0].tensor.axes.rank == 1;
    slab_axis_ = reorders_ || outermost == listed.axis ? -1 : outermost;
    return reorders_ || slab_axis_ >= 0;
  }

  void ask(host_scratch& scratch) {
    if (reorders_ || slab_axis_ >= 0) {
      ask_for_overlap(scratch);
    }
  }

  void write(const host_tensor& out) {
    if (reorders_) {
      reorder(out);
    } else if (slab_axis_ >= 0) {
      write_in_slabs(out);
    } else {
      listed_loop::write(out);
    }
  }

private:
  isize slab_length() const {
    const layout& shape = work_.listed.shape;
    const isize bytes = shape.size() / shape.shape[slab_axis_] * work_.source.item_size;
    return std::clamp<isize>((isize{32} << 10) / bytes, 1, shape.shape[slab_axis_]);
  }

  STREW_COLD void ask_for_overlap(host_scratch& scratch) {
    if (const layout& shape = work_.listed.shape; reorders_) {
      reorder_.ask(scratch, work_.listed.rule(0).length);
    } else {
      slab_ = scratch.ask(shape.size() / shape.shape[slab_axis_] * slab_length(),
                          work_.source.item_size);
    }
  }

  STREW_COLD void write_in_slabs(const host_tensor& out) {
    const operand& index = work_.indices[0].tensor;
    const isize index_step =
        broadcast_stride(work_.listed.aligned(index.axes), slab_axis_, out.axes.rank) *
        index.item_size;
    const isize length = out.axes.shape[slab_axis_];
    for (isize first = 0, most = slab_length(); first < length; first += most) {
      host_tensor slab = out;
      slab.data += first * out.axes.strides[slab_axis_] * out.item_size;
      slab.axes.shape[slab_axis_] = std::min(most, length - first);
      host_tensor copy = slab.with(dense_like(slab.axes));
      copy.data = slab_.data();
      copy_elements(copy, slab);
      plan<3> nest = plan_for(slab, copy);
      nest.origins[2] += first * index_step;
      mover_.run(nest);
    }
  }

  STREW_COLD void reorder(const host_tensor& out) const {
    const index_list& list = lists_[0];
    const operand& index = work_.indices[0].tensor;
    isize* sources = reorder_.sources();
    std::iota(sources, sources + list.rule.length, 0);
    for (isize i = 0; i < list.rule.length; ++i) {
      isize position = 0;
      list.read(index.data + i * broadcast_stride(index.axes, 0, 1) * index.item_size, 0, 1,
                &position);
      if (work_.gathers) {
        sources[i] = position;
      } else if (position >= 0) {
        sources[position] = i;
      }
    }
    reorder_.run(out, work_.listed.axis);
  }

  bool reorders_ = false;
  slice_reorder reorder_;

  scratch_part slab_;
};

indexed_loop loop_for(indexed_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
