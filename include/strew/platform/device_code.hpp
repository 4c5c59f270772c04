#pragma once

// The few things that a kernel spells differently on a GPU and on the host.

#include "strew/platform/config.hpp"

// Before a loop. Registers cannot be indexed, so a GPU must unroll each loop over a thread's own
// array; others it would unroll to no gain.
#ifdef __CUDA_ARCH__
#define STREW_OVER_REGISTERS STREW_PRAGMA(unroll)
#define STREW_KEEP_LOOP STREW_PRAGMA(unroll 1)
#else
#define STREW_OVER_REGISTERS
#define STREW_KEEP_LOOP
#endif

#define STREW_MAY_ALIAS __attribute__((may_alias))

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

__extension__ using uint128 = unsigned __int128;

inline STREW_ANYWHERE int count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// `*word = max(*word, value)`, atomically.
// NOLINTNEXTLINE(readability-non-const-parameter)
inline STREW_ANYWHERE void raise_to(unsigned long long* word, unsigned long long value) {
#ifdef __CUDA_ARCH__
  if (*static_cast<volatile unsigned long long*>(word) < value) { // or all threads would queue up
    atomicMax(word, value);
  }
#else
  unsigned long long seen = 0;
  while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
