#pragma once

#include <algorithm>

#include "strew/core/executor.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The range [0, size), cut into one task for each thread of the current executor.
class split {
public:
  static constexpr isize max_tasks = 128;

  /// One step of the range takes about as long as copying `cost` bytes.
  split(isize size, isize cost)
      : size_(size), tasks_(current_executor == nullptr ? 1 : tasks_for(size, cost)) {}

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
  STREW_NOINLINE static isize tasks_for(isize size, isize cost) {
    const erased_executor& pool = *current_executor;
    const double worthwhile =
        static_cast<double>(size) * static_cast<double>(cost) * pool.tasks_per_byte;
    if (worthwhile < 2) {
      return 1;
    }
    const std::size_t threads = std::clamp<std::size_t>(pool.concurrency(pool.pool), 1, max_tasks);
    return std::min(size, static_cast<isize>(std::min(worthwhile, static_cast<double>(threads))));
  }

  STREW_NOINLINE void run_on_executor(function_ref<void(isize, isize, isize)> work) const {
    const float_mode callers_mode;
    current_executor->run(
        current_executor->pool, static_cast<std::size_t>(tasks_), [&](std::size_t number) {
          const auto task = static_cast<isize>(number);
          const isize share = size_ / tasks_;
          callers_mode.run(
              [&] { work(task, task * share, task + 1 == tasks_ ? size_ : (task + 1) * share); });
        });
  }

  isize size_;
  isize tasks_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
