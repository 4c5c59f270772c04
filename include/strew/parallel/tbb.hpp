#pragma once

#include "strew/platform/hide_macros.inl"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "strew/core/executor.hpp"

namespace strew::inline STREW_RELEASE {

/// Runs large ops on oneTBB, in the calling thread's task arena.
///
///     strew::executor_scope scope{strew::tbb_executor{}};
class tbb_executor {
public:
  STREW_INLINE static std::size_t concurrency() {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  }

  static void run(std::size_t count, task_ref task) {
    // A context of its own, so that cancelling the caller's task group cannot leave a write half
    // done.
    tbb::task_group_context uncancellable(tbb::task_group_context::isolated);
    // While it waits, this thread must not take up another of the caller's tasks: that one might
    // use the same thread-local buffer.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, count, task, tbb::static_partitioner(), uncancellable);
    });
  }
};

} // namespace strew::inline STREW_RELEASE

#include "strew/platform/restore_macros.inl"
