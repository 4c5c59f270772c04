#pragma once

// The loop of every op on the lines of an axis. Threads share out the lines, and hand a kernel
// those that lie evenly spaced as one batch. If the kernel has a check, all lines pass that before
// any is written.

#include "strew/cpu/kernels/line_batch.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/call_streams.hpp"
#include "strew/cpu/loops/copy.hpp"
#include "strew/cpu/loops/range_check.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Task>
class line_loop : public loop {
public:
  explicit line_loop(const line_job<cpu_kernels, Task>& work) : work_(work), lines_(work.lines()) {}

  bool check_data(const char* op, host_scratch& scratch) {
    if (!work_.check_parameters(op)) {
      return false;
    }
    if (work_.kernel.check == nullptr || lines_ == 0) {
      return true;
    }
    ask(scratch);
    kept_ = scratch.ask(lines_, needs_.kept);
    if (!scratch.allocate(op)) {
      return false;
    }
    if constexpr (Task::traits.is_random) {
      const call_streams coming(*work_.draws, work_.shape->size(), false);
      stream_of_.streams = &coming;
      return check_lines(op);
    } else {
      return check_lines(op);
    }
  }

  /// After a check, it needs more only if `x` has got another layout.
  void ask(host_scratch& scratch) {
    if (lines_ == 0) {
      return;
    }

    const plan_axis<2> lines = plan_starts(&work_.out).axes[0];
    line_batch all = batch_of(0, lines.extent, nullptr);
    all.x.line_step = lines.steps[0];
    needs_ = work_.kernel.needs(work_.task, all);
    const isize line_bytes = all.x.length * all.x.item_size;
    // Neighbouring lines of a transposed tensor share their cache lines.
    staged_ = needs_.is_contiguous && all.x.step != all.x.item_size
                  ? std::clamp<isize>((isize{1} << 17) / line_bytes, 1, std::min<isize>(lines_, 32))
                  : 0;
    staged_at_ = (needs_.scratch + 63) / 64 * 64;
    if (const isize bytes = (staged_at_ + staged_ * line_bytes + 63) / 64 * 64; bytes > per_task_) {
      per_task_ = bytes;
      scratch_ =
          scratch.ask(split_for(std::max(needs_.check_cost, needs_.write_cost)).count(), bytes);
    }
  }

  bool takes_overlap(const operand& tensor, const operand& out) const {
    return work_.is_in_place(tensor, out);
  }

  void write(const host_tensor& out) {
    const auto write_all = [&](isize cost) {
      split_for(cost).run([&](isize task, isize begin, isize end) {
        for_each_batch(task, begin, end, &out,
                       [&](const line_batch& batch) { work_.kernel.write(work_.task, batch); });
      });
    };
    if constexpr (Task::traits.is_random) {
      const call_streams streams(*work_.draws, out.axes.size());
      stream_of_.streams = &streams;
      write_all(work_.draws->own_state != nullptr ? 0 : needs_.write_cost);
    } else {
      write_all(needs_.write_cost);
    }
  }

private:
  struct stream_finder {
    line_stream operator()(isize number) const {
      return {streams->at(number * length), streams->own_state(number * length)};
    }

    isize length;
    const call_streams* streams = nullptr;
  };

  bool check_lines(const char* op) const {
    const split tasks = split_for(needs_.check_cost);
    isize first_bad[split::max_tasks];
    std::fill_n(first_bad, tasks.count(), lines_);
    tasks.run([&](isize task, isize begin, isize end) {
      for_each_batch(task, begin, end, nullptr, [&](const line_batch& batch) {
        if (first_bad[task] == lines_) {
          const isize good = work_.kernel.check(work_.task, batch);
          first_bad[task] = good < batch.count ? batch.first + good : lines_;
        }
      });
    });
    const isize bad = *std::min_element(first_bad, first_bad + tasks.count());
    for_each_batch(0, bad, std::min(bad + 1, lines_), nullptr,
                   [&](const line_batch& line) { work_.kernel.refuse(op, work_.task, line); });
    return bad == lines_;
  }

  /// Each task has its own scratch memory, so a thread has several only if that is small.
  split split_for(isize cost) const {
    const isize line_bytes = work_.x_shape->shape[work_.axis] * work_.x.item_size;
    return {lines_, cost, per_task_ == 0 ? 8 : std::clamp<isize>(line_bytes / per_task_, 1, 4)};
  }

  line_batch batch_of(isize task, isize count, const host_tensor* out) const {
    const host_tensor& x = work_.x;
    return {0,
            count,
            {nullptr, x.item_size, work_.x_shape->shape[work_.axis], work_.step_of(x), 0},
            {nullptr, out != nullptr ? out->item_size : 0, work_.length(),
             out != nullptr ? work_.step_of(*out) : 0, 0},
            {nullptr, 0, 1, 0, needs_.kept},
            scratch_.data() + task * per_task_,
            stream_of_,
            needs_.is_contiguous,
            x.reading_kernel()};
  }

  /// The loops over the first elements of the lines, in `x` and in `out`.
  STREW_NOINLINE plan<2> plan_starts(const operand* out) const {
    const bool has_check = work_.kernel.check != nullptr;
    plan<2> starts(
        has_check ? order::logical : order::memory,
        {{work_.starts_of(work_.x), work_.x.item_size},
         {out != nullptr ? work_.axes_of(*out) : layout(), out != nullptr ? out->item_size : 0}});
    if (!has_check) {
      put_longest_first(starts);
    }
    return starts;
  }

  STREW_NOINLINE void for_each_batch(isize task, isize begin, isize end, const host_tensor* out,
                                     function_ref<void(const line_batch&)> visit) const {
    const traps_off quiet;
    const host_tensor& x = work_.x;
    const plan<2> starts = plan_starts(out);
    line_batch batch = batch_of(task, 0, out);

    const line_side given = batch.x;
    batch.first = begin;
    for_each_box(starts, begin, end, staged_ > 0 ? staged_ : isize_max, [&](const plan<2>& box) {
      const block_axis lines = block_axis_of(box.axes[0]);
      for_each_step(box, 1, [&](const isize* offsets) {
        batch.count = lines.extent;
        batch.x.data = x.data + offsets[0];
        batch.x.line_step = lines.dst_step;
        batch.out.data = out != nullptr ? out->data + offsets[1] : nullptr;
        batch.out.line_step = lines.src_step;
        batch.kept.data = kept_.data() + batch.first * needs_.kept;
        if (staged_ > 0) {
          batch.x = {batch.scratch + staged_at_, x.item_size, given.length, x.item_size,
                     given.length * x.item_size};
          x.copy({batch.x.data,
                  x.data + offsets[0],
                  {batch.count, batch.x.line_step, lines.dst_step},
                  {given.length, x.item_size, given.step}});
        }
        visit(batch);
        batch.first += batch.count;
      });
    });
  }

  const line_job<cpu_kernels, Task>& work_;
  isize lines_;
  line_needs needs_;
  isize staged_ = 0; // lines that are made contiguous at once
  isize staged_at_ = 0;
  isize per_task_ = 0;
  scratch_part scratch_;
  scratch_part kept_;
  stream_finder stream_of_{work_.length()};
};

template <class Task>
line_loop<Task> loop_for(line_job<cpu_kernels, Task>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
