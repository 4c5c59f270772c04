#pragma once

// Writes the result of a scatter, out of place, in the first of these ways that suits it:
//
//     by slices    where long slices are assigned, only the others are copied from `x`
//     by pattern   where each row gets the same values in the same places, they are merged into it
//     by tiles     where the indices stay within a row, the mover changes a few rows at a time
//
// The first two keep their tables at the end of the result, which they write last.

#include "strew/cpu/loops/indexed_mover.hpp"
#include "strew/cpu/loops/result_writer.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class indexed_result {
public:
  explicit indexed_result(const indexed_job<cpu_kernels>& work) : work_(work) {}

  bool fits(const op_call<cpu_kernels>& call) {
    return !work_.listed.is_idle() && result_.fits(call);
  }

  /// For a call that fits. `nest` is the mover's.
  STREW_NOINLINE bool open(const op_call<cpu_kernels>& call, const plan<3>& nest) {
    const listing& listed = work_.listed;
    const isize size = call.out.item_size;
    if (!result_.streams() &&
        nest.size * (nest.axes[0].steps[0] == size ? size : 64) <= result_.bytes() / 8) {
      return false; // so little is written twice that one long copy is faster
    }
    const bool assigns = work_.reduce == reduction::assign;
    const isize slice = listed.scale(0, call.out);
    if (assigns && listed.index_count == 1 && !listed.mode.has_windows() && slice >= 256 &&
        listed.index_end == listed.axis + 1 && work_.indices[0].tensor.axes.rank <= 1) {
      by_slices_ = true;
      return result_.open(call, slice, work_.inputs());
    }
    const plan_axis<3>& rows = nest.axes[outermost(nest)];
    if (rows.steps[0] * rows.extent != result_.bytes() || rows.steps[0] > isize{1} << 20) {
      return false;
    }
    const isize least_rows = (std::max<isize>(tile_bytes / 8, 64) - 1) / rows.steps[0] + 1;
    if (assigns && rows.steps[1] == 0 && !has_entries(rows) && work_.source.produce == nullptr &&
        rows.steps[0] <= isize{64} << 10 && rows.extent >= 8 * least_rows) {
      pattern_rows_ = least_rows;
    }
    return result_.open(call, rows.steps[0], work_.inputs());
  }

  bool is_open() const { return result_.is_open(); }

  STREW_NOINLINE void write(const indexed_mover& mover, const plan<3>& nest) const {
    if (by_slices_) {
      keep_unlisted(mover.positions.lists[0]);
      return mover.run(nest);
    }
    const int outer = outermost(nest);
    const plan_axis<3>& rows = nest.axes[outer];
    const auto change = [&](std::byte* tile, isize first, isize last) {
      indexed_mover in_tile = mover;
      plan<3> part = nest;
      part.narrow(outer, first, last);
      part.origins[0] = nest.origins[0];
      in_tile.dst = tile;
      in_tile.run_alone(part);
    };
    const isize done = pattern_rows_ > 0 ? merge_patterns(rows.steps[0], change) : 0;
    result_.run(rows.extent - done,
                [&](isize begin, isize end) { result_.edit(done + begin, done + end, change); });
  }

private:
  static int outermost(const plan<3>& nest) {
    return nest.axes[nest.rank - 1].extent > 1 ? nest.rank - 1 : 0;
  }

  /// Finds what the op makes of rows with all their bits set, and with none. Returns how many rows
  /// it has written by those.
  STREW_NOINLINE isize merge_patterns(isize row_bytes,
                                      function_ref<void(std::byte*, isize, isize)> change) const {
    const isize bytes = pattern_rows_ * row_bytes;
    const isize turns = result_.units() / pattern_rows_ - 2;
    std::byte* patterns = result_.out() + turns * bytes;
    for (isize p = 0; p < 2; ++p) {
      std::memset(patterns + p * bytes, p == 0 ? 255 : 0, static_cast<std::size_t>(bytes));
      change(patterns + p * bytes, 0, pattern_rows_);
    }
    split(turns, bytes)
        .run([&, merge = STREW_WIDE_KERNEL(merge_bytes)](isize /*task*/, isize begin, isize end) {
          for (isize at = begin * bytes; at < end * bytes; at += bytes) {
            merge(result_.out() + at, result_.x() + at, patterns, patterns + bytes, bytes,
                  result_.streams());
          }
          result_.finish();
        });
    return turns * pattern_rows_;
  }

  void keep_unlisted(const index_list& list) const {
    const isize length = list.rule.length;
    const isize slice = work_.listed.scale(0, work_.addressed);
    const isize slices = result_.units() - (length - 1) / slice - 1;
    auto* is_listed = reinterpret_cast<unsigned char*>(result_.out() + slices * slice);
    std::fill_n(is_listed, length, 0);
    for_each_line(work_.indices[0].tensor, [&](const std::byte* first, isize step, isize count) {
      isize positions[256];
      for (isize done = 0; done < count; done += std::ssize(positions)) {
        const isize part = std::min<isize>(count - done, std::ssize(positions));
        list.read(first + done * step, step, part, positions);
        for (isize i = 0; i < part; ++i) {
          is_listed[std::max<isize>(positions[i], 0)] |= positions[i] >= 0 ? 1 : 0;
        }
      }
    });
    result_.run(slices, [&](isize begin, isize end) {
      for (isize next = begin, position = begin % length; next <= end; ++next) {
        if (next == end || is_listed[position] != 0) {
          result_.keep(std::exchange(begin, next + 1) * slice, next * slice);
        }
        position = position + 1 < length ? position + 1 : 0;
      }
    });
    std::memcpy(is_listed, result_.x() + slices * slice,
                static_cast<std::size_t>(result_.bytes() - slices * slice));
  }

  const indexed_job<cpu_kernels>& work_;
  result_writer result_;
  bool by_slices_ = false;
  isize pattern_rows_ = 0;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
