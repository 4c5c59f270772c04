#pragma once

#include "strew/platform/config.hpp"

#include <cstdlib>

#ifndef _WIN32
#include <sched.h>
#include <unistd.h>
#endif
#if !defined(_WIN32) && !defined(__wasm__)
#include <pthread.h>
#define STREW_HAS_FORK
#endif

#ifdef _WIN32
// <stdlib.h> declares it only if a macro was defined before its first inclusion.
extern "C" __declspec(dllimport) int __cdecl rand_s(unsigned*);
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Has these called around each fork from now on.
template <void (*Before)(), void (*InParent)(), void (*InChild)()>
void call_around_fork() {
#ifdef STREW_HAS_FORK
  [[maybe_unused]] static const int registered = pthread_atfork(Before, InParent, InChild);
#endif
}

// The standard library has the next two as well, in headers that are slow to compile.

/// Asks the system for random bits, and returns whether it gave them.
inline bool read_entropy(unsigned (&words)[2]) {
#if defined(_WIN32)
  return rand_s(words) == 0 && rand_s(words + 1) == 0;
#elif defined(__APPLE__)
  arc4random_buf(words, sizeof words);
  return true;
#else
  return getentropy(words, sizeof words) == 0;
#endif
}

inline void yield_to_other_threads() {
#ifndef _WIN32
  sched_yield();
#endif
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
