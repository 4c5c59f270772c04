#pragma once

#include <algorithm>

#include "strew/core/executor.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Moving this much takes some tens of microseconds, enough to pay for waking a thread.
inline constexpr isize task_bytes = isize{1} << 20;

/// The range [0, size), cut into one piece for each thread of the current executor.
class split {
public:
  static constexpr isize max_tasks = 128;

  /// No piece is smaller than `grain`.
  split(isize size, isize grain) : size_(size) {
    if (size / 2 >= grain && current_executor != nullptr) {
      const std::size_t threads = current_executor->concurrency(current_executor->pool);
      tasks_ = std::min(size / std::max<isize>(grain, 1),
                        static_cast<isize>(std::clamp<std::size_t>(threads, 1, max_tasks)));
    }
  }

  isize tasks() const { return tasks_; }

  /// Calls `work(task, begin, end)` for each piece that is not empty.
  void run(function_ref<isize, isize, isize> work) const {
    if (tasks_ > 1) {
      run_on_executor(work);
    } else if (size_ > 0) {
      work(0, 0, size_);
    }
  }

private:
  [[gnu::noinline]] void run_on_executor(function_ref<isize, isize, isize> work) const {
    current_executor->run(
        current_executor->pool, static_cast<std::size_t>(tasks_), [&](std::size_t number) {
          const auto task = static_cast<isize>(number);
          const isize share = size_ / tasks_;
          work(task, task * share, task + 1 == tasks_ ? size_ : (task + 1) * share);
        });
  }

  isize size_;
  isize tasks_ = 1;
};

} // namespace strew::detail::inline STREW_BUILD
