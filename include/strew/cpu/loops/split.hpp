#pragma once

// A range is cut into several pieces for each thread. A thread starts on its own share, so that it
// meets the same memory in each call, and then takes what others have not reached: a busy or slower
// core holds up one piece, and not its whole share.

#include <algorithm>
#include <atomic>

#include "strew/core/executor.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The range [0, size), in pieces for the threads of the current executor.
class split {
public:
  static constexpr isize max_pieces = 128;

  /// One step of the range takes about as long as copying `cost` bytes.
  split(isize size, isize cost, isize pieces_per_thread = 8) : size_(size) {
    if (current_executor != nullptr) {
      share_out(cost, pieces_per_thread);
    }
  }

  isize count() const { return pieces_; }

  /// Calls `work(piece, begin, end)` for each piece that is not empty.
  void run(function_ref<void(isize, isize, isize)> work) const {
    if (pieces_ > 1) {
      run_on_executor(work);
    } else if (size_ > 0) {
      work(0, 0, size_);
    }
  }

private:
  STREW_NOINLINE void share_out(isize cost, isize pieces_per_thread) {
    const erased_executor& pool = *current_executor;
    const double worthwhile =
        static_cast<double>(size_) * static_cast<double>(cost) * pool.tasks_per_byte;
    if (worthwhile >= 2) {
      const auto most = static_cast<isize>(std::min<double>(worthwhile, max_pieces));
      const auto threads =
          static_cast<isize>(std::clamp<std::size_t>(pool.concurrency(pool.pool), 1, max_pieces));
      threads_ = std::min({size_, most, threads});
      pieces_ =
          threads_ == 1 ? 1 : std::min({size_, 4 * most, threads_ * pieces_per_thread, max_pieces});
    }
  }

  STREW_NOINLINE void run_on_executor(function_ref<void(isize, isize, isize)> work) const {
    const float_mode callers_mode;
    std::atomic_flag is_taken[max_pieces];
    const auto start_of = [&](isize piece) {
      return piece * (size_ / pieces_) + std::min(piece, size_ % pieces_);
    };
    current_executor->run(
        current_executor->pool, static_cast<std::size_t>(threads_), [&](std::size_t thread) {
          callers_mode.run([&] {
            for (isize turn = 0; turn < pieces_; ++turn) {
              const isize piece =
                  (static_cast<isize>(thread) * pieces_ / threads_ + turn) % pieces_;
              if (!is_taken[piece].test_and_set(std::memory_order_relaxed)) {
                work(piece, start_of(piece), start_of(piece + 1));
              }
            }
          });
        });
  }

  isize size_;
  isize threads_ = 1;
  isize pieces_ = 1;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
