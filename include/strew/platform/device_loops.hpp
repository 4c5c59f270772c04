#pragma once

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
