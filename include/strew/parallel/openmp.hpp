#pragma once

#ifndef _OPENMP
#error "strew/parallel/openmp.hpp needs OpenMP: compile with -fopenmp, or link OpenMP::OpenMP_CXX"
#endif

#include "strew/platform/hide_macros.inl"

#include <omp.h>

#include "strew/core/error.hpp"
#include "strew/core/executor.hpp"
#include "strew/core/list.hpp"

namespace strew::inline STREW_RELEASE {

/// Runs large ops on OpenMP threads. GNU's runtime hangs in a child forked after its first use.
///
///     strew::executor_scope scope{strew::openmp_executor{4}};
class openmp_executor {
public:
  /// By default, as many threads as OpenMP would use.
  STREW_INLINE explicit openmp_executor(detail::integer threads = omp_get_max_threads())
      : threads_(threads) {
    if (threads_ < 1) {
      detail::fail(error_kind::invalid_argument, "openmp_executor",
                   "needs 1 thread or more, not {}", {threads_});
      threads_ = 1;
    }
  }

  STREW_INLINE std::size_t concurrency() const { return static_cast<std::size_t>(threads_); }

  void run(std::size_t count, task_ref task) const {
    const auto team = static_cast<int>(count < concurrency() ? count : concurrency());
#pragma omp parallel for num_threads(team > 0 ? team : 1) schedule(static)
    for (std::size_t number = 0; number < count; ++number) {
      task(number);
    }
  }

private:
  detail::isize threads_;
};

} // namespace strew::inline STREW_RELEASE

#include "strew/platform/restore_macros.inl"
