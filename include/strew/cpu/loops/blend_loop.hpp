#pragma once

// masked_fill needs neither a count nor the logical order, so it follows the destination's memory.
// The kernel takes a mask that is contiguous or constant along the inner loop. Any other is staged.

#include "strew/cpu/kernels/masked.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/result_writer.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The members are the destination, the value and the mask.
STREW_INLINE plan<3> plan_blend(const blend_job<cpu_kernels>& work, const operand& out) {
  return {order::memory,
          {{out.axes, out.item_size},
           {work.source.axes, work.source.item_size},
           {work.mask.axes, work.mask.item_size}}};
}

inline bool has_direct_mask(const plan<3>& box) {
  const isize step = box.axes[0].steps[2];
  return step == 1 || (step == 0 && (!is_short(box.axes[0].extent) || box.axes[1].steps[2] == 1));
}

/// Whether the kernel would have little to do for each line of the mask.
inline bool has_short_mask_lines(const plan<3>& nest) {
  const isize columns = nest.axes[0].extent;
  const bool has_cells = nest.axes[0].steps[2] == 0;
  return repays_reordering(nest.size) && is_short(columns) &&
         (!has_cells || is_short(nest.axes[1].extent) || nest.axes[1].steps[2] == 0);
}

STREW_NOINLINE inline void blend_box(const plan<3>& box, std::byte* dst, const std::byte* src,
                                     const std::byte* mask,
                                     kernel_in<cpu_kernels, blend_slot> kernel) {
  blend_block next{dst, src, mask, guided_axis_of(box, 1), guided_axis_of(box, 0)};
  for_each_step(box, 2, [&](const isize* offsets) {
    next.dst = dst + offsets[0];
    next.src = src + offsets[1];
    next.mask = mask + offsets[2];
    kernel(next);
  });
}

class blend_gate {
public:
  blend_gate(const blend_job<cpu_kernels>& work, const operand& out)
      : work_(work), nest_(plan_blend(work, out)) {}

  bool accepts(const dense_sizes& /*sizes*/) const {
    return is_small(nest_.size, work_.source.item_size) && has_direct_mask(nest_) &&
           !has_short_mask_lines(nest_);
  }

  void write(std::byte* out) const {
    blend_box(nest_, out, work_.source.data, work_.mask.data, work_.kernel);
  }

private:
  const blend_job<cpu_kernels>& work_;
  plan<3> nest_;
};

class blend_loop : public loop {
public:
  using gate = blend_gate;

  explicit blend_loop(const blend_job<cpu_kernels>& work) : work_(work) {}

  bool reads_in_order(const operand& expression, const operand& out) const {
    const plan<3> nest = plan_blend(work_, out);
    return is_sequential(nest, &expression == &work_.mask ? 2 : 1, expression.item_size) &&
           !has_short_mask_lines(nest);
  }

  bool takes_copy(const op_call<cpu_kernels>& call) {
    return result_.fits(call) && result_.open(call, call.out.item_size, work_.inputs());
  }

  STREW_NOINLINE void write(const operand& out) const {
    const plan<3> nest = plan_blend(work_, out);
    if (!result_.is_open()) {
      split(nest.size, out.item_size).run([&](isize /*task*/, isize begin, isize end) {
        write_steps(nest, begin, end, out);
      });
      return;
    }
    result_.run(result_.units(), [&](isize begin, isize end) {
      plan<3> in_tile = nest;
      result_.edit(begin, end, [&](std::byte* tile, isize first, isize last) {
        in_tile.origins[0] = -first * out.item_size;
        write_steps(in_tile, first, last, {tile, out.item_size, {}});
      });
    });
  }

private:
  STREW_NOINLINE void write_steps(const plan<3>& nest, isize begin, isize end,
                                  const operand& out) const {
    const host_input& given = work_.mask;
    // The mask's own loop writes the value, and so needs no buffer.
    if (given.fill != nullptr && (given.produce != nullptr || given.is_packed()) &&
        nest.axes[0].steps[2] == given.item_size && nest.axes[0].steps[0] == out.item_size &&
        nest.axes[0].extent >= 256) {
      for_each_box(nest, begin, end, nest.axes[0].extent, [&](const plan<3>& line) {
        given.fill(given, line.origins[2] / given.item_size, line.size, out.data + line.origins[0],
                   work_.source.data);
      });
      return;
    }
    const bool reorders = has_short_mask_lines(nest);
    isize most = reorders ? cached_steps : isize_max;
    if (reorders || needs_staging(given) || !has_direct_mask(nest)) {
      most = std::min(most, staged_at_once(given));
    }
    if (needs_staging(work_.source)) {
      most = std::min(most, staged_at_once(work_.source));
    }
    for_each_box(nest, begin, end, most, [&](plan<3>& box) {
      staging values;
      staging flags;
      const bool merges = reorders && merges_once_staged(box);
      if (reorders && !merges) {
        put_longest_first(box);
      }
      const std::byte* src =
          needs_staging(work_.source) ? stage(box, 1, work_.source, values) : work_.source.data;
      const bool stages_mask =
          needs_staging(given) || merges || (most != isize_max && !has_direct_mask(box));
      const std::byte* mask = stages_mask ? stage(box, 2, given, flags) : given.data;
      box.merge();
      blend_box(box, out.data, src, mask, work_.kernel);
    });
  }

  static bool merges_once_staged(const plan<3>& box) {
    const plan_axis<3>& inner = box.axes[0];
    const plan_axis<3>& next = box.axes[1];
    return inner.steps[2] != 0 && next.steps[2] != 0 && next.extent >= 8 &&
           next.steps[0] == inner.extent * inner.steps[0] &&
           next.steps[1] == inner.extent * inner.steps[1];
  }

  const blend_job<cpu_kernels>& work_;
  result_writer result_;
};

blend_loop loop_for(blend_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
