#pragma once

// The stream that ops use when they are given no generator, and the new streams that come from it.

#include "strew/core/error.hpp"
#include "strew/platform/process.hpp"
#include "strew/random/laws.hpp"

#include <utility>

namespace strew::inline STREW_RELEASE::detail {

struct STREW_PROCESS_WIDE shared_stream {
  bool is_seeded = false;
  /// Where it was last seeded.
  stream_point origin = {};
  std::uint64_t position = 0;
  // Since then:
  std::uint64_t generators_made = 0;
  std::uint64_t children_forked = 0;
};

STREW_PROCESS_WIDE inline constinit shared_stream process_stream;
/// Not a std::mutex, which MinGW cannot initialise before main.
STREW_PROCESS_WIDE inline constinit bool process_stream_is_locked = false;
/// Each library of a program may have registered the handlers, and only the first to run acts.
STREW_PROCESS_WIDE inline constinit thread_local bool is_forking = false;

inline namespace STREW_BUILD {

/// The start of the stream that this key leads to.
STREW_NOINLINE inline stream_point derived(const stream_point& from, domain use,
                                           std::uint64_t key) {
  const auto words = one_lane::philox_source(from.seed, from.stream).words_of(use, key);
  return {std::uint64_t{words.c1} << 32 | words.c0, words.c2, 0};
}

/// Holds the shared stream, for the few instructions that it takes to move it on.
class process_stream_lock {
public:
  process_stream_lock() {
    call_around_fork<before_fork, after_fork<false>, after_fork<true>>();
    lock();
  }
  ~process_stream_lock() { unlock(); }
  process_stream_lock(const process_stream_lock&) = delete;
  process_stream_lock& operator=(const process_stream_lock&) = delete;

  static void seed(const stream_point& start) { process_stream = {true, start, start.position}; }

  /// The stream, seeded by the system unless it was before.
  static shared_stream& seeded() {
    if (unsigned words[2] = {}; !process_stream.is_seeded) {
      if (read_entropy(words)) {
        seed({std::uint64_t{words[1]} << 32 | words[0], 0, 0});
      } else {
        fail(error_kind::device, "the default generator",
             "the system gives no random bits; call strew::seed");
      }
    }
    return process_stream;
  }

  /// Stream `number` of those that are made for this use.
  static stream_point offspring(domain use, std::uint64_t number) {
    const stream_point& origin = process_stream.origin;
    return derived(derived(origin, use, origin.position), domain::derive, number);
  }

private:
  static void lock() {
    while (__atomic_test_and_set(&process_stream_is_locked, __ATOMIC_ACQUIRE)) {
      yield_to_other_threads();
    }
  }

  static void unlock() { __atomic_clear(&process_stream_is_locked, __ATOMIC_RELEASE); }

  static void before_fork() {
    if (!std::exchange(is_forking, true)) {
      lock();
    }
  }

  template <bool InChild>
  static void after_fork() {
    if (std::exchange(is_forking, false)) {
      const std::uint64_t number = process_stream.children_forked++;
      if (InChild && process_stream.is_seeded) {
        seed(offspring(domain::forked_child, number));
      }
      unlock();
    }
  }
};

/// Takes the next `count` positions. The lock is not held while they are drawn.
STREW_NOINLINE inline stream_point take_default_positions(isize count) {
  const process_stream_lock lock;
  shared_stream& own = lock.seeded();
  return {own.origin.seed, own.origin.stream,
          std::exchange(own.position, own.position + static_cast<std::uint64_t>(count))};
}

/// For a generator without a seed.
STREW_NOINLINE inline stream_point take_new_stream() {
  const process_stream_lock lock;
  return lock.offspring(domain::new_generator, lock.seeded().generators_made++);
}

inline void seed_process_stream(const stream_point& start) {
  const process_stream_lock lock;
  lock.seed(start);
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
