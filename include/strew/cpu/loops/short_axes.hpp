#pragma once

// Copies whose fastest axes are short, such as pixels to planes, or a batch of small transposes.
// Such a plan has one long loop. On each side, the short loops that lie inside a step of it make a
// cell, and the others tell planes apart:
//
//     source        r g b r g b r g b ...    cells of 3, in one plane
//     destination   r r r ...  g g g ...     cells of 1, in three planes
//
// A few steps then fill whole vectors on both sides, and are always shuffled in the same way.

#include "strew/cpu/kernels/regroup.hpp"
#include "strew/cpu/loops/walk.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class short_axes {
public:
  /// A test that most plans fail at once.
  STREW_INLINE static bool may_apply(const plan<2>& nest, isize dst_size, isize src_size) {
    if (nest.size < 256) {
      return false;
    }
    bool has_short = false;
    for (int a = 0; a < nest.rank; ++a) {
      const plan_axis<2>& axis = nest.axes[a];
      has_short |= axis.extent > 1 && axis.extent <= most_extent &&
                   (magnitude(axis.steps[0]) == dst_size || magnitude(axis.steps[1]) == src_size);
    }
    return has_short && src_size <= 8;
  }

  /// Returns whether the kernel can copy `nest`, whose short loops and then long one it puts first.
  STREW_NOINLINE bool open(plan<2>& nest, isize item_size) {
    int longest = -1;
    for (int a = 0; a < nest.rank; ++a) {
      if (nest.axes[a].extent > most_extent &&
          (longest < 0 ||
           magnitude(nest.axes[a].steps[0]) < magnitude(nest.axes[longest].steps[0]))) {
        longest = a;
      }
    }
    if (!has_kernel() || longest < 0) {
      return false;
    }
    unsigned in_cell[2] = {};
    const auto [dst_cell, src_cell] = nest.axes[longest].steps;
    if (find_cell(nest, src_cell, 1, item_size, in_cell[1]) != magnitude(src_cell) ||
        find_cell(nest, dst_cell, 0, item_size, in_cell[0]) != magnitude(dst_cell) ||
        (in_cell[0] | in_cell[1]) == 0) {
      return false;
    }
    plan<2> ordered = nest;
    loops_ = 0;
    unsigned cells[2] = {};
    for (int a = 0; a < nest.rank; ++a) {
      if (((in_cell[0] | in_cell[1]) >> a & 1) != 0) {
        cells[0] |= (in_cell[0] >> a & 1) << loops_;
        cells[1] |= (in_cell[1] >> a & 1) << loops_;
        ordered.move_loop(a, loops_++);
        longest += a > longest ? 1 : 0;
      }
    }
    ordered.move_loop(longest, loops_);
    if (!choose_windows(ordered, cells, item_size)) {
      return false;
    }
    nest = ordered;
    return true;
  }

  /// Copies the plan that it has opened, from any origins.
  STREW_NOINLINE void copy([[maybe_unused]] const plan<2>& nest, [[maybe_unused]] std::byte* dst,
                           [[maybe_unused]] const std::byte* src) const {
#ifdef STREW_SIMD_BEGIN
    for_each_step(nest, loops_ + 1,
                  [&, kernel = uses_wide() ? wide::regroup : simd::regroup](const isize* offsets) {
                    kernel(work_, dst + offsets[0], src + offsets[1]);
                  });
#endif
  }

private:
  static constexpr isize most_extent = 4;

  static bool has_kernel() { return simd::is_vector && uses_simd(); }

  /// Returns how many bytes of a step of the long loop the short ones fill on this side. `in_cell`
  /// gets a bit for each.
  static isize find_cell(const plan<2>& nest, isize step, int side, isize bytes,
                         unsigned& in_cell) {
    const isize cell = magnitude(step);
    for (int a = 0; a < nest.rank && bytes < cell; ++a) {
      const plan_axis<2>& axis = nest.axes[a];
      if (axis.extent > 1 && axis.extent <= most_extent && magnitude(axis.steps[side]) == bytes &&
          bytes * axis.extent <= cell) {
        in_cell |= 1U << a;
        bytes *= axis.extent;
        a = -1;
      }
    }
    return bytes;
  }

  STREW_INLINE bool choose_windows(const plan<2>& nest, const unsigned (&cells)[2],
                                   isize item_size) {
    const plan_axis<2>& along = nest.axes[loops_];
    const isize least_cell = std::min(magnitude(along.steps[0]), magnitude(along.steps[1]));
    const isize least_run = cells[0] == cells[1] ? 32 : 16; // no kernel has fewer than two windows
    work_.group =
        std::max(((15 / least_cell + 1) * least_cell + 15) / 16 * 16, least_run) / least_cell;
    work_.count = along.extent;
    work_.windows = 0;
    // A group of steps, over the numbers of its bytes.
    plan<2> group;
    group.restart_at({0, 0});
    for (int a = 0; a <= loops_; ++a) {
      group.push(plan_axis<2>{a < loops_ ? nest.axes[a].extent : work_.group, {}});
    }
    if (work_.count < 4 * work_.group || !number_side(nest, cells[0], 0, group, work_.dst) ||
        !number_side(nest, cells[1], 1, group, work_.src)) {
      return false;
    }
    std::uint8_t firsts[16 * regrouping::most_windows] = {};
    for_each_step(group, 0, [&](const isize* numbers) {
      firsts[numbers[0]] = static_cast<std::uint8_t>(numbers[1]);
    });
    for (isize at = 0; at < group.size * item_size; at += item_size) {
      store_element(work_.origins + at,
                    std::uint64_t{firsts[at]} * 0x0101010101010101 + 0x0706050403020100);
    }
    return true;
  }

  STREW_NOINLINE bool number_side(const plan<2>& nest, unsigned in_cell, int member, plan<2>& group,
                                  regrouping::side& side) {
    side.step = nest.axes[loops_].steps[member];
    const isize run = work_.group * magnitude(side.step);
    plan<1> planes;
    planes.restart_at({0});
    for (int a = 0; a <= loops_; ++a) {
      isize& step = group.axes[a].steps[member];
      step = nest.axes[a].steps[member];
      if (a == loops_ || (in_cell >> a & 1) != 0) {
        group.origins[member] -= std::min<isize>(step, 0) * (group.axes[a].extent - 1);
      } else if (step != 0) {
        const plan_axis<1> apart{nest.axes[a].extent, {std::exchange(step, planes.size * run)}};
        planes.push(apart);
      }
    }
    const isize in_run = (run + 15) / 16;
    const isize windows = planes.size * in_run;
    if (windows > regrouping::most_windows) {
      return false;
    }
    work_.windows = std::max(work_.windows, static_cast<int>(windows));
    for (isize w = 0, plane = 0, at = 0; w < regrouping::most_windows; ++w) {
      const isize first = std::min(at, run - 16);
      side.offsets[w] = planes.offset(0, plane) + first - group.origins[member];
      side.numbers[w] = static_cast<std::uint8_t>(plane * run + first);
      at += 16;
      if (at >= run && plane + 1 < planes.size) {
        ++plane;
        at = 0;
      }
    }
    return true;
  }

  int loops_ = 0; // that are short

  regrouping work_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
