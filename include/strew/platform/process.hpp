#pragma once

#include "strew/platform/config.hpp"

#ifndef _WIN32
#include <pthread.h>
#include <sched.h>
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Has `Handler` called in each child that is forked from now on.
template <void (*Handler)()>
void call_after_fork() {
#ifndef _WIN32
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, Handler);
#endif
}

/// As `std::this_thread::yield`, whose header is slow to compile.
inline void yield_to_other_threads() {
#ifndef _WIN32
  sched_yield();
#endif
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
