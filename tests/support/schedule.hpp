#pragma once

// The ways in which a trial runs its op: on threads for the CPU, and in streams for the GPU.

#include "support/trial.hpp"

#ifdef STREW_TEST_GPU
#include "support/test_stream.hpp"
#else
#include "../../examples/thread_pool.hpp"

#include "strew/platform/tuning.hpp"
#endif

namespace testing {

#ifdef STREW_TEST_GPU

class schedule {
public:
  explicit schedule(trial& t)
      : way_(static_cast<way>(t.between(0, t.may_defer ? 2 + int{t.may_capture} : 1))),
        seed_(t.between(0, 1 << 30)) {
    t.deferred = way_ >= way::deferred;
  }

  std::string name() const { return "stream " + std::to_string(static_cast<int>(way_)); }

  /// A simulated stream allocates too.
  bool may_fail_allocations() const { return way_ == way::default_stream && !test_stream::is_real; }

  void run(const std::function<void()>& op) const {
    if (way_ == way::default_stream) {
      op();
      settle();
      return;
    }
    test_stream stream(seed_);
    if (way_ == way::own_stream) {
      const strew::cuda::stream_scope scope{stream.handle()};
      op();
      return;
    }
    const strew::cuda::stream_scope scope{stream.handle(), strew::cuda::deferred};
    if (way_ == way::deferred) {
      op();
    } else {
      stream.capture(op);
      stream.replay();
    }
    scope.check();
  }

private:
  enum class way { default_stream, own_stream, deferred, graph };

  way way_;
  std::int64_t seed_;
};

#else

/// Changes a variable while it lives.
template <class T>
class scoped_value {
public:
  scoped_value(T& variable, T value)
      : variable_(variable), before_(std::exchange(variable, value)) {}
  ~scoped_value() { variable_ = before_; }
  scoped_value(const scoped_value&) = delete;
  scoped_value& operator=(const scoped_value&) = delete;

private:
  T& variable_;
  T before_;
};

class schedule {
public:
  explicit schedule(trial& t)
      : reversing_{static_cast<std::size_t>(t.between(2, 7))}, way_(t.between(0, 9)),
        tile_bytes_(t.between(0, 2) == 0 ? 0 : t.between(1, 300)), streams_(t.between(0, 1) == 1) {}

  std::string name() const {
    return "backend " + std::string(strew::active_backend()) + ", threading " +
           std::to_string(way_) + ", tiles of " + std::to_string(tile_bytes_) +
           (streams_ ? ", streaming" : "");
  }

  static bool may_fail_allocations() { return true; }

  void run(const std::function<void()>& op) const {
    namespace tuning = strew::detail;
    static thread_pool pool(3);
    const scoped_value<std::int64_t> once(tuning::least_written_once,
                                          tile_bytes_ > 0 ? 1 : tuning::least_written_once);
    const scoped_value<std::int64_t> tiles(tuning::tile_bytes,
                                           tile_bytes_ > 0 ? tile_bytes_ : tuning::tile_bytes);
    const scoped_value<std::int64_t> cache(tuning::cache_bytes, streams_ ? 0 : tuning::cache_bytes);
    if (way_ == 0) {
      run_split(pool, op);
    } else if (way_ < 4) {
      run_split(reversing_, op);
    } else {
      op();
    }
  }

private:
  /// Runs tasks last to first, which shows any result that depends on their order.
  struct reversing_executor {
    std::size_t concurrency() const { return threads; }
    static void run(std::size_t count, strew::task_ref task) {
      while (count > 0) {
        task(--count);
      }
    }
    std::size_t threads;
  };

  /// Runs `op` with even the smallest tensors split among the tasks.
  static void run_split(auto& pool, const std::function<void()>& op) {
    const strew::executor_scope scope{pool};
    const scoped_value<double> small_tasks(strew::detail::bytes_per_task, 1);
    op();
  }

  reversing_executor reversing_;
  std::int64_t way_;
  std::int64_t tile_bytes_; // or 0 for the usual sizes
  bool streams_;
};

#endif

} // namespace testing
