#pragma once

// The stream that ops use when they are given no generator.

#include "strew/random/stream.hpp"

#include <atomic>
#include <random>

#include "strew/platform/process.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct STREW_PROCESS_WIDE shared_stream {
  enum class origin { none, entropy, user };

  std::atomic_flag locked; // not a std::mutex, which MinGW cannot initialise before main
  origin seeded_by = origin::none;
  stream_point next = {};
};

STREW_PROCESS_WIDE inline constinit shared_stream process_stream;

inline namespace STREW_BUILD {

inline void reset_in_forked_child() {
  process_stream.locked.clear(); // the thread that held it may not exist here
  if (process_stream.seeded_by == shared_stream::origin::entropy) {
    process_stream.seeded_by = shared_stream::origin::none;
  }
}

/// Holds the shared stream, for the few instructions that it takes to move it on.
class process_stream_lock {
public:
  process_stream_lock() {
    call_after_fork<reset_in_forked_child>();
    while (process_stream.locked.test_and_set(std::memory_order_acquire)) {
      yield_to_other_threads();
    }
  }
  ~process_stream_lock() { process_stream.locked.clear(std::memory_order_release); }
  process_stream_lock(const process_stream_lock&) = delete;
  process_stream_lock& operator=(const process_stream_lock&) = delete;
};

/// Takes the next `count` positions. The lock is not held while they are drawn.
STREW_NOINLINE inline stream_point take_default_positions(isize count) {
  const process_stream_lock lock;
  if (process_stream.seeded_by == shared_stream::origin::none) {
    std::random_device entropy;
    process_stream.next = {std::uint64_t{entropy()} << 32 | entropy(), 0, 0};
    process_stream.seeded_by = shared_stream::origin::entropy;
  }
  const stream_point start = process_stream.next;
  process_stream.next.position += static_cast<std::uint64_t>(count);
  return start;
}

inline void seed_process_stream(const stream_point& start) {
  const process_stream_lock lock;
  process_stream.next = start;
  process_stream.seeded_by = shared_stream::origin::user;
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
