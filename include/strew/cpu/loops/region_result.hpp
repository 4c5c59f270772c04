#pragma once

// Writes the result of an assignment to a part, out of place. In the order of memory, the part's
// steps only go forwards. So long lines and the gaps between them are copied in turn, and short
// ones go into tiles.

#include "strew/cpu/loops/result_writer.hpp"
#include "strew/engine/region.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class region_result {
public:
  explicit region_result(const copy_job<cpu_kernels>& work) : work_(work) {}

  STREW_NOINLINE bool open(const op_call<cpu_kernels>& call) {
    const host_input& value = work_.source;
    const isize size = call.out.item_size;
    if (!result_.fits(call)) {
      return false;
    }
    nest_ = plan<2>(order::memory, {{work_.part.axes, size}, {value.axes, value.item_size}});
    if (nest_.size == 0) {
      return false;
    }
    nest_.origins[0] += work_.origin * size;
    const plan_axis<2>& first = nest_.axes[0];
    line_ = first.steps[0] == size ? first.extent : 1;
    const isize lines = nest_.size / line_;
    if (!result_.streams() && lines * std::max<isize>(line_ * size, 64) <= result_.bytes() / 8) {
      return false; // so little is written twice that one long copy is faster
    }
    by_lines_ = result_.bytes() / lines >= (result_.streams() ? 4096 : 512);
    takes_lines_ = !needs_staging(value) && (line_ == 1 || first.steps[1] == size);
    bool is_transposed = false; // tiles would cut across the value's rows
    for (int a = 1; a < nest_.rank; ++a) {
      const plan_axis<2>& axis = nest_.axes[a];
      is_transposed |= axis.extent > 1 && axis.steps[1] != 0 &&
                       magnitude(axis.steps[1]) < magnitude(first.steps[1]);
    }
    if (!by_lines_ && (is_transposed || value.produce != nullptr)) {
      return false;
    }
    by_lines_ = by_lines_ &&
                (takes_lines_ || is_transposed || value.produce != nullptr || !result_.streams());
    return result_.open(call, size, work_.inputs());
  }

  bool is_open() const { return result_.is_open(); }

  /// Returns whether that took in the part too.
  STREW_NOINLINE bool write() const {
    result_.run(result_.units(), [&](isize begin, isize end) {
      if (by_lines_) {
        return write_lines(begin, end);
      }
      const copy_way way(work_.source);
      result_.edit(begin, end, [&](std::byte* tile, isize first, isize last) {
        for_each_box(nest_, steps_before(first), steps_before(last), isize_max, [&](plan<2>& box) {
          box.origins[0] -= first * work_.part.item_size;
          copy_box(box, tile, work_.source.data, way);
        });
      });
    });
    return !by_lines_ || takes_lines_;
  }

private:
  /// How many of the part's elements lie before this one of the result.
  STREW_NOINLINE isize steps_before(isize element) const {
    isize bytes = element * work_.part.item_size - nest_.origins[0];
    isize steps = 0;
    for (int a = nest_.rank - 1; a >= 0 && bytes > 0; --a) {
      const plan_axis<2>& axis = nest_.axes[a];
      const isize index =
          axis.extent > 1 ? std::min((bytes - 1) / axis.steps[0], axis.extent - 1) : 0;
      steps = steps * axis.extent + index;
      bytes -= index * axis.steps[0];
    }
    return bytes > 0 ? steps + 1 : 0;
  }

  void write_lines(isize begin, isize end) const {
    const isize size = work_.part.item_size;
    isize done = begin * size;
    for_each_box(nest_, steps_before(begin), steps_before(end), isize_max, [&](const plan<2>& box) {
      const isize bytes = line_ > 1 ? box.axes[0].extent * size : size;
      for_each_step(box, line_ > 1 ? 1 : 0, [&](const isize* offsets) {
        result_.keep(done, offsets[0]);
        done = offsets[0] + bytes;
        if (takes_lines_) {
          result_.take(offsets[0], done, work_.source.data + offsets[1]);
        }
      });
    });
    result_.keep(done, end * size);
  }

  const copy_job<cpu_kernels>& work_;
  result_writer result_;
  plan<2> nest_; // of the part, from the start of the result
  isize line_;   // elements that are contiguous there
  bool by_lines_;
  bool takes_lines_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
