#pragma once

#include "strew/platform/config.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace strew::detail::inline STREW_BUILD {

/// Has `Handler` called in each child that is forked from now on.
template <void (*Handler)()>
void call_after_fork() {
#ifndef _WIN32
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, Handler);
#endif
}

} // namespace strew::detail::inline STREW_BUILD
