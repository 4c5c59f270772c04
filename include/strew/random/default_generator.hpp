#pragma once

#include "strew/random/generator.hpp"

#include <atomic>
#include <random>

#include "strew/platform/fork.hpp"

namespace strew {
namespace detail {

/// What ops use when they are given no generator.
struct default_generator {
  // Not constructible from {}, which as an argument means a shape of rank 0.
  STREW_INLINE constexpr explicit default_generator(std::nullptr_t /*tag*/) {}
};

inline constexpr default_generator no_generator{nullptr};

struct STREW_PROCESS_WIDE shared_stream {
  enum class origin { none, entropy, user };

  std::atomic_flag locked; // not a std::mutex, which MinGW cannot initialise before main
  origin seeded_by = origin::none;
  std::uint64_t seed = 0;
  std::uint64_t position = 0;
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
      process_stream.locked.wait(true);
    }
  }
  ~process_stream_lock() {
    process_stream.locked.clear(std::memory_order_release);
    process_stream.locked.notify_all();
  }
  process_stream_lock(const process_stream_lock&) = delete;
  process_stream_lock& operator=(const process_stream_lock&) = delete;
};

/// Takes the next `count` positions. The lock is not held while they are drawn.
[[gnu::noinline]] inline generator reserve(const default_generator& /*tag*/, isize count) {
  const process_stream_lock lock;
  if (process_stream.seeded_by == shared_stream::origin::none) {
    std::random_device entropy;
    process_stream.seed = std::uint64_t{entropy()} << 32 | entropy();
    process_stream.position = 0;
    process_stream.seeded_by = shared_stream::origin::entropy;
  }
  generator start(process_stream.seed);
  start.discard(process_stream.position);
  process_stream.position += static_cast<std::uint64_t>(count);
  return start;
}

inline generator reserve(generator& gen, isize count) {
  const generator start = gen;
  gen.discard(count);
  return start;
}

} // namespace STREW_BUILD
} // namespace detail

inline namespace STREW_BUILD {

/// From now on, ops without a generator draw what `generator{value}` would, in all threads.
///
///     strew::seed(42);
template <detail::integer_type Seed>
void seed(Seed value) {
  const detail::process_stream_lock lock;
  detail::process_stream.seed = generator(value).seed();
  detail::process_stream.position = 0;
  detail::process_stream.seeded_by = detail::shared_stream::origin::user;
}

} // namespace STREW_BUILD
} // namespace strew
