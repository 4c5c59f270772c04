#pragma once

// The loop of every op on the lines of an axis. Its kernels get all the lines as one batch.

#include "strew/cuda/loops/call_streams.hpp"
#include "strew/engine/lines.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Lines of one tensor.
struct line_side {
  STREW_ANYWHERE std::byte* line(isize number) const { return data + starts.at(number).of[0]; }

  std::byte* data;
  offset_map<1> starts;
  isize length;
  isize step;
  int item_size;
};

struct line_batch {
  isize count;
  line_side x;
  /// Until the write, it has only its length.
  line_side out;
  /// What the check leaves there stays for the write.
  std::byte* scratch;
  /// For the write of a task that is random.
  stream_start start;
  const device_draws* draws;
  const layout* x_shape;
};

template <class Task>
struct line_kernels {
  /// The bytes of scratch memory for each line.
  isize (*needs)(const Task&, const line_batch&);
  void (*write)(const Task&, const line_batch&);
  bool (*check)(const char* op, const Task&, const line_batch&) = nullptr;
};

template <class Task>
line_kernels<Task> kernel_in_slot(gpu_kernels, line_slot<Task>);

template <class Task>
class line_loop : public loop {
public:
  explicit line_loop(const line_job<gpu_kernels, Task>& work) : work_(work), streams_(work.draws) {}

  bool check_state(const char* op) { return !Task::traits.is_random || streams_.check_state(op); }

  bool check_data(const char* op, device_scratch& scratch) {
    if (!work_.check_parameters(op)) {
      return false;
    }
    if (work_.lines() == 0) {
      return true;
    }
    scratch_ = scratch.ask(work_.lines(), work_.kernel.needs(work_.task, all_lines()));
    return work_.kernel.check == nullptr ||
           (scratch.allocate(op) && work_.kernel.check(op, work_.task, all_lines()));
  }

  void ask(device_scratch& scratch) {
    if constexpr (Task::traits.is_random) {
      streams_.ask(scratch, work_.lines());
    }
  }

  bool ready(const char* /*op*/) const {
    if constexpr (Task::traits.is_random) {
      return streams_.ready();
    } else {
      return true;
    }
  }

  bool takes_overlap(const operand& tensor, const operand& out) const {
    return work_.is_in_place(tensor, out);
  }

  void write(const device_tensor& out) const {
    if (work_.lines() == 0) {
      return;
    }
    line_batch batch = all_lines();
    batch.out = side_of(out);
    if constexpr (Task::traits.is_random) {
      streams_.with_positions(out.axes.size(), [&](const stream_start& start) {
        batch.start = start;
        work_.kernel.write(work_.task, batch);
      });
    } else {
      work_.kernel.write(work_.task, batch);
    }
  }

private:
  line_side side_of(const operand& tensor) const {
    return {tensor.data, element_map(work_.starts_of(tensor), tensor.item_size),
            work_.axes_of(tensor).shape[work_.axis], work_.step_of(tensor),
            static_cast<int>(tensor.item_size)};
  }

  line_batch all_lines() const {
    return {work_.lines(),
            side_of(work_.x),
            {nullptr, {}, work_.length(), 0, 0},
            scratch_.data(),
            {{0, 0}, 0, nullptr, nullptr, 0},
            work_.draws,
            work_.x_shape};
  }

  const line_job<gpu_kernels, Task>& work_;
  call_streams<Task> streams_;
  scratch_part scratch_;
};

template <class Task>
line_loop<Task> loop_for(line_job<gpu_kernels, Task>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
