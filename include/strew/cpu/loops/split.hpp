#pragma once

// A range is cut into several tasks for each thread. A thread starts on its own share, so that it
// meets the same memory in each call, and then takes what others have not reached: a busy or slower
// core holds up one task, and not its whole share.

#include <algorithm>
#include <atomic>

#include "strew/core/executor.hpp"
#include "strew/platform/float_mode.hpp"
#include "strew/platform/tuning.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The range [0, size), in tasks for the threads of the current executor.
class split {
public:
  static constexpr isize max_tasks = 128;

  /// One step of the range takes about as long as copying `cost` bytes.
  split(isize size, isize cost, isize tasks_per_thread = 8) : size_(size) {
    if (current_executor != nullptr) {
      share_out(cost, tasks_per_thread);
    }
  }

  isize count() const { return tasks_; }

  /// Calls `work(task, begin, end)` for each task that is not empty.
  void run(function_ref<void(isize, isize, isize)> work) const {
    if (tasks_ > 1) {
      run_on_executor(work);
    } else if (size_ > 0) {
      work(0, 0, size_);
    }
  }

private:
  STREW_NOINLINE void share_out(isize cost, isize tasks_per_thread) {
    const erased_executor& pool = *current_executor;
    const double worthwhile =
        static_cast<double>(size_) * static_cast<double>(cost) / bytes_per_task;
    if (worthwhile >= 2) {
      const auto most = static_cast<isize>(std::min<double>(worthwhile, max_tasks));
      const auto threads =
          static_cast<isize>(std::clamp<std::size_t>(pool.concurrency(pool.pool), 1, max_tasks));
      threads_ = std::min({size_, most, threads});
      tasks_ =
          threads_ == 1 ? 1 : std::min({size_, 4 * most, threads_ * tasks_per_thread, max_tasks});
    }
  }

  STREW_NOINLINE void run_on_executor(function_ref<void(isize, isize, isize)> work) const {
    const float_mode callers_mode;
    std::atomic_flag is_taken[max_tasks];
    const auto start_of = [&](isize task) {
      return task * (size_ / tasks_) + std::min(task, size_ % tasks_);
    };
    current_executor->run(
        current_executor->pool, static_cast<std::size_t>(threads_), [&](std::size_t thread) {
          callers_mode.run([&] {
            for (isize turn = 0; turn < tasks_; ++turn) {
              const isize task = (static_cast<isize>(thread) * tasks_ / threads_ + turn) % tasks_;
              if (!is_taken[task].test_and_set(std::memory_order_relaxed)) {
                work(task, start_of(task), start_of(task + 1));
              }
            }
          });
        });
  }

  isize size_;
  isize threads_ = 1;
  isize tasks_ = 1;
};

/// Whether a gate should take this much work: beyond it, a loop's set-up no longer shows.
inline bool is_small(isize elements, isize item_size) {
  return elements > 0 && elements <= isize{1} << 14 && split(elements, item_size).count() == 1;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
