#pragma once

// argtopk shares the lines out among the threads. A long one that is not contiguous is first
// copied.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/kernels/selection.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/cpu/loops/walk.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::same_as<selection_job<cpu_kernels>> Job>
class selection_loop : public loop {
public:
  explicit selection_loop(const Job& work)
      : work_(work),
        line_{nullptr, 0, work.length(), work.k, work.rule, nullptr, 0, 0, nullptr, nullptr},
        pieces_(work.k == 0 ? 0 : work.shape->size() / work.k,
                work.length() * work.x.item_size + 1024 + std::min<isize>(work.k, 1 << 20) * 256,
                1) {}

  bool reserve(const char* op) {
    const isize size = work_.x.item_size;
    const isize copied = copies_lines() ? line_.length : 0;
    // Counted in candidates, so that each thread's part is aligned.
    per_piece_ = line_.candidates_size() +
                 (line_.maxima_size() + copied) / (size_of<ranked_element> / size) + 1;
    return work_.shape->size() == 0 ||
           memory_.allocate(op, per_piece_, pieces_.count() * size_of<ranked_element>);
  }

  void write(const host_tensor& out) const {
    const host_tensor& x = work_.x;
    layout starts = x.axes;
    starts.shape[work_.axis] = 1;
    const plan<2> lines(order::memory, {{starts, x.item_size}, {out.axes, out.item_size}});
    const bool copies = copies_lines();
    const isize step = work_.step_of(x);
    pieces_.run([&](isize piece, isize begin, isize end) {
      selection_line line = line_;
      line.step = copies ? x.item_size : step;
      line.out_step = work_.step_of(out);
      line.out_size = out.item_size;
      line.candidates = reinterpret_cast<ranked_element*>(memory_.data()) + piece * per_piece_;
      line.maxima = reinterpret_cast<std::byte*>(line.candidates + line.candidates_size());
      std::byte* copy = line.maxima + line.maxima_size() * x.item_size;
      for_each_box(lines, begin, end, isize_max, [&](const plan<2>& box) {
        for_each_step(box, 0, [&](const isize* offsets) {
          line.first = x.data + offsets[0];
          line.out = out.data + offsets[1];
          if (copies) {
            x.copy({copy,
                    std::exchange(line.first, copy),
                    {1, 0, 0},
                    {line.length, x.item_size, step}});
          }
          work_.kernel(line);
        });
      });
    });
  }

private:
  bool copies_lines() const {
    return line_.length > selection_line::most_short && work_.step_of(work_.x) != work_.x.item_size;
  }

  const Job& work_;
  selection_line line_;
  split pieces_;
  isize per_piece_ = 0;
  host_buffer memory_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
