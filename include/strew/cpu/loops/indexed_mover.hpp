#pragma once

// Runs a kernel over the listed elements, a box at a time, in the order of the destination's
// memory.
//
// In a scatter, the loops of the list do not move the destination. They keep their order, so that
// with the index {2, 0, 2} the last 2 wins. For the same reason threads never split the list: each
// takes a range of another loop, or else owns a share of the positions.

#include "strew/cpu/loops/position_reader.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct indexed_mover {
  using plan_type = plan<3>;
  using axis = plan_axis<3>;

  /// `nest` is in memory order, and so in a scatter starts with the loops of the list.
  STREW_NOINLINE void order_loops(plan_type& nest) const {
    if (!gathers) {
      place_list(nest);
    }
  }

  void run(const plan_type& nest) const {
    STREW_ASSERT(nest.size > 0);
    current_executor != nullptr ? run_on_threads(nest) : run_alone(nest);
  }

  void run_alone(const plan_type& nest) const { move(nest, 0, nest.size, positions); }

  std::byte* dst;
  isize item_size; // of the destination
  const host_input* source;
  const std::byte* src; // its data, or a copy's
  bool gathers;
  kernel_in<cpu_kernels, indexed_slot> kernel;
  position_reader positions;
  /// If the kernel can join the indices itself, this calls it for a box of single elements.
  void (*join_in_kernel)(const indexed_mover& self, const plan_type& box) = nullptr;

private:
  bool is_list(const axis& loop) const { return !gathers && loop.steps[0] == 0 && loop.extent > 1; }

  /// Moves the list out past the loops that are faster in memory than the indexed axes.
  void place_list(plan_type& nest) const {
    isize scale = 0;
    for (int k = 0; k < positions.count; ++k) {
      scale = std::max(scale, magnitude(positions.weights[k] * positions.unit));
    }
    for (int a = 0, to = 0; a < nest.rank; ++a) {
      if (const axis& loop = nest.axes[a];
          loop.extent > 1 && loop.steps[0] != 0 && loop.steps[0] < scale) {
        nest.move_loop(a, to++);
      }
    }
  }

  STREW_COLD void run_on_threads(const plan_type& nest) const {
    if (gathers) {
      split(nest.size, item_size + 4).run([&](isize /*task*/, isize begin, isize end) {
        move(nest, begin, end, positions);
      });
      return;
    }
    // Threads that cut up a short loop would fight over its cache lines.
    int best = -1;
    isize slice_bytes = item_size;
    for (int a = 0; a < nest.rank; ++a) {
      const axis& loop = nest.axes[a];
      slice_bytes *= loop.steps[0] != 0 && !has_entries(loop) ? loop.extent : 1;
      if (loop.extent > 1 && loop.extent * loop.steps[0] >= 2048 &&
          (best < 0 || loop.extent >= std::min<isize>(nest.axes[best].extent, 32))) {
        best = a;
      }
    }
    // Each owner reads all the indices, which only long slices make up for.
    const isize bytes = nest.size * item_size;
    const bool can_own = slice_bytes >= 128;
    const bool has_many_rows =
        has_lines(nest) && std::min(bytes / slice_bytes, positions.limit()) >= 64;
    if (best > 0 || (best == 0 && !(can_own && has_many_rows))) {
      const isize extent = nest.axes[best].extent;
      split(extent, bytes / extent, best == 0 ? 1 : 8)
          .run([&](isize /*task*/, isize begin, isize end) {
            plan_type part = nest;
            part.narrow(best, begin, end);
            run_alone(part);
          });
      return;
    }
    const split owners(split::max_tasks, can_own ? bytes / split::max_tasks + 1 : 0, 1);
    owners.run([&](isize task, isize /*begin*/, isize /*end*/) {
      position_reader own = positions;
      own.keep_share(task, owners.count());
      move(nest, 0, nest.size, own);
    });
  }

  /// Whether the first loop is one that a kernel takes as a line.
  static bool has_lines(const plan_type& nest) { return !has_entries(nest.axes[0]); }

  /// Whether kernels would have little to do in each turn, and another order of the loops is
  /// allowed.
  bool has_short_loops(const plan_type& nest) const {
    const int first = has_lines(nest) ? 1 : 0;
    const isize turn = nest.axes[0].extent * (first == 1 ? nest.axes[1].extent : 1);
    if (!repays_reordering(nest.size) ||
        (!is_short(turn) &&
         (nest.rank <= first + 2 || !is_small_patch(turn, nest.axes[first + 1].extent)))) {
      return false;
    }
    return std::count_if(nest.axes, nest.axes + nest.rank,
                         [&](const axis& loop) { return is_list(loop); }) < 2;
  }

  STREW_NOINLINE void move(const plan_type& nest, isize begin, isize end,
                           const position_reader& reader) const {
    if (join_in_kernel != nullptr && reader.owners == 1 && !has_lines(nest)) {
      return for_each_box(nest, begin, end, isize_max,
                          [&](const plan_type& box) { join_in_kernel(*this, box); });
    }
    const bool reorders = has_short_loops(nest);
    isize most = std::min(reader.box_size(nest), reorders ? cached_steps : isize_max);
    most = std::min(most, needs_staging(*source) ? staged_at_once(*source) : most);
    for_each_box(nest, begin, end, most, [&](plan_type& box) {
      // An expression is staged in its own order.
      staging values;
      const std::byte* from =
          !gathers && needs_staging(*source) ? stage(box, 1, *source, values) : src;
      if (reorders) {
        put_longest_first(box, has_lines(box) && box.axes[0].extent > 2 ? 1 : 0);
      }
      isize buffer[index_list::chunk];
      const std::byte* first = reader.read(box, buffer);
      if (!gathers || source->conversion == nullptr) {
        call_kernel(box, dst, from, first, reader);
        return;
      }
      plan<2> pair = redirect_to_buffer(box, 0, source->item_size);
      call_kernel(box, values.bytes, from, first, reader);
      swap_members(pair);
      copy_patches(pair, dst, values.bytes, source->reading_kernel());
    });
  }

  STREW_NOINLINE void call_kernel(plan_type& box, std::byte* to, const std::byte* from,
                                  const std::byte* first, const position_reader& reader) const {
    box.merge();
    const int inner = has_lines(box) ? 1 : 0;
    const guided_axis line = guided_axis_of(box, inner == 1 ? 0 : box.rank);
    indexed_block work{to,
                       from,
                       first,
                       reader.unit,
                       reader.limit(),
                       reader.has_skips(),
                       guided_axis_of(box, inner + 1),
                       guided_axis_of(box, inner),
                       {line.extent, line.dst_step, line.src_step}};
    const isize origin = reader.lowest() * reader.unit;
    for_each_step(box, inner + 2, [&](const isize* offsets) {
      work.dst = to + (offsets[0] + (gathers ? 0 : origin));
      work.src = from + (offsets[1] + (gathers ? origin : 0));
      work.positions = first + offsets[2];
      kernel(work);
    });
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
