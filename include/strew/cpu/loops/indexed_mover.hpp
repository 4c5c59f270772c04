#pragma once

// Runs a kernel over the listed elements, a box at a time, in the order of the destination's
// memory.
//
// In a scatter, the loops of the list do not move the destination. They keep their order, so that
// with the index {2, 0, 2} the last 2 wins. For the same reason threads never split the list: each
// takes a range of another loop, or else owns a range of the positions.

#include "strew/cpu/loops/position_reader.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <int Most>
struct indexed_mover {
  using plan_type = indexed_plan<Most>;
  using axis = plan_axis<2 + Most>;

  /// `loops` is in memory order, and so in a scatter starts with those of the list.
  STREW_NOINLINE void run(plan_type& loops) const {
    STREW_ASSERT(loops.size > 0);
    if (!gathers) {
      place_list(loops);
    }
    if (current_executor != nullptr) {
      run_on_threads(loops);
    } else if (converts == nullptr && positions.is_in_place() && !has_short_loops(loops)) {
      call_kernel(loops, dst, src, positions.data[0], positions); // the short way, for tiny calls
    } else {
      move(loops, 0, loops.size, positions);
    }
  }

  std::byte* dst;
  const std::byte* src;
  isize item_size; // of the destination
  isize src_size;
  /// The source's, if it has one. The kernel then meets the listed side in a buffer.
  const conversion* converts;
  bool gathers;
  indexed_kernel kernel;
  position_reader<Most> positions;

private:
  bool is_list(const axis& loop) const { return !gathers && loop.steps[0] == 0 && loop.extent > 1; }

  /// Moves the list out past the loops that are faster in memory than the indexed axes.
  void place_list(plan_type& loops) const {
    isize scale = 0;
    for (int k = 0; k < positions.count; ++k) {
      scale = std::max(scale, magnitude(positions.scales[k]));
    }
    for (int a = 0, to = 0; a < loops.rank; ++a) {
      if (const axis& loop = loops.axes[a];
          loop.extent > 1 && loop.steps[0] != 0 && loop.steps[0] < scale) {
        loops.move_loop(a, to++);
      }
    }
  }

  STREW_NOINLINE void run_on_threads(const plan_type& loops) const {
    if (gathers) {
      split(loops.size, item_size + 4).run([&](isize /*piece*/, isize begin, isize end) {
        move(loops, begin, end, positions);
      });
      return;
    }
    // Threads that cut up a short loop would fight over its cache lines.
    int best = -1;
    isize slice_bytes = item_size;
    for (int a = 0; a < loops.rank; ++a) {
      const axis& loop = loops.axes[a];
      slice_bytes *= loop.steps[0] != 0 && !positions.varies_along(loop) ? loop.extent : 1;
      if (loop.extent > 1 && loop.extent * loop.steps[0] >= 2048 &&
          (best < 0 || loop.extent >= std::min<isize>(loops.axes[best].extent, 32))) {
        best = a;
      }
    }
    if (best >= 0) {
      const axis& loop = loops.axes[best];
      split(loop.extent, loops.size / loop.extent * item_size, best == 0 ? 1 : 8)
          .run([&](isize /*piece*/, isize begin, isize end) {
            plan_type part = loops;
            part.size = loops.size / loop.extent * (end - begin);
            part.axes[best].extent = end - begin;
            for (int m = 0; m < 2 + Most; ++m) {
              part.origins[m] += begin * loop.steps[m];
            }
            move(part, 0, part.size, positions);
          });
      return;
    }
    // Each owner reads all the indices, which only long slices make up for. Beyond the cache they
    // must be longer still, as memory brings in the skipped ones too.
    const isize least_bytes = loops.size > (isize{16} << 20) / item_size ? 1024 : 128;
    const bool can_own = slice_bytes >= least_bytes;
    const isize limit = positions.limit();
    const isize owners = std::min<isize>(limit, split::max_pieces);
    split(owners, can_own ? loops.size / owners * item_size : 0, 1)
        .run([&](isize /*piece*/, isize begin, isize end) {
          position_reader<Most> own = positions;
          if (end - begin < owners) {
            own.first = begin * (limit / owners);
            own.last = end == owners ? limit : end * (limit / owners) - 1;
          }
          move(loops, 0, loops.size, own);
        });
  }

  /// Whether the first loop is one that a kernel takes as a line.
  bool has_lines(const plan_type& loops) const { return !positions.varies_along(loops.axes[0]); }

  /// Whether kernels would have little to do in each turn, and another order of the loops is
  /// allowed.
  bool has_short_loops(const plan_type& loops) const {
    const int first = has_lines(loops) ? 1 : 0;
    const isize turn = loops.axes[0].extent * (first == 1 ? loops.axes[1].extent : 1);
    if (loops.size < 256 ||
        (turn >= 12 && (loops.rank <= first + 2 || turn * loops.axes[first + 1].extent >= 64))) {
      return false;
    }
    return std::count_if(loops.axes, loops.axes + loops.rank,
                         [&](const axis& loop) { return is_list(loop); }) < 2;
  }

  STREW_NOINLINE void move(const plan_type& loops, isize begin, isize end,
                           const position_reader<Most>& reader) const {
    const bool reorders = has_short_loops(loops);
    isize most = reader.is_in_place() ? isize_max : reader.box_size(loops);
    most = std::min(most, reorders ? cached_steps : most);
    most = std::min(most, converts != nullptr
                              ? staging::capacity / (gathers ? src_size : converts->size)
                              : most);
    for_each_box(loops, begin, end, most, [&](plan_type& box) {
      if (reorders) {
        put_longest_first(box, has_lines(box) && box.axes[0].extent > 2 ? 1 : 0);
      }
      isize buffer[index_list::chunk];
      const std::byte* first = reader.data[0];
      if (!reader.is_in_place()) {
        reader.read(box, buffer);
        first = reinterpret_cast<const std::byte*>(buffer);
      }
      converts == nullptr ? call_kernel(box, dst, src, first, reader)
                          : call_converting(box, first, reader);
    });
  }

  STREW_NOINLINE void call_converting(plan_type& box, const std::byte* first,
                                      const position_reader<Most>& reader) const {
    staging buffer;
    const int listed = gathers ? 0 : 1;
    plan<2> copy;
    copy.restart_at({0, 0});
    copy.origins[listed] = std::exchange(box.origins[listed], 0);
    for (int a = 0; a < box.rank; ++a) {
      plan_axis<2> loop{box.axes[a].extent, {}};
      loop.steps[1 - listed] = copy.size * (gathers ? src_size : converts->size);
      loop.steps[listed] = std::exchange(box.axes[a].steps[listed], loop.steps[1 - listed]);
      copy.push(loop);
    }
    const auto convert = converts->kernel().template as<block_kernel>();
    if (gathers) {
      call_kernel(box, buffer.bytes, src, first, reader);
      copy_box(copy, dst, buffer.bytes, convert);
    } else {
      copy_box(copy, buffer.bytes, src, convert);
      call_kernel(box, dst, buffer.bytes, first, reader);
    }
  }

  STREW_NOINLINE void call_kernel(const plan_type& box, std::byte* to, const std::byte* from,
                                  const std::byte* first,
                                  const position_reader<Most>& reader) const {
    const auto loop_at = [&](int a) {
      const axis& loop = box.axes[a];
      return a < box.rank ? listed_axis{unvectorised(loop.extent), unvectorised(loop.steps[0]),
                                        unvectorised(loop.steps[1]), unvectorised(loop.steps[2])}
                          : listed_axis{1, 0, 0, 0};
    };
    const int inner = has_lines(box) ? 1 : 0;
    const listed_axis line = loop_at(inner == 1 ? 0 : box.rank);
    indexed_block work{to,
                       from,
                       first,
                       reader.scale(),
                       reader.limit(),
                       reader.has_skips(),
                       loop_at(inner + 1),
                       loop_at(inner),
                       {line.extent, line.dst_step, line.src_step}};
    const isize origin = reader.origin();
    for_each_step(box, inner + 2, [&](const isize* offsets) {
      work.dst = to + (offsets[0] + (gathers ? 0 : origin));
      work.src = from + (offsets[1] + (gathers ? origin : 0));
      work.positions = first + offsets[2];
      kernel(work);
    });
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
