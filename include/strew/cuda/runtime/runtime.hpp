#pragma once

// The only layer that depends on where kernels run. Each function that returns a bool reports its
// own failure. All work is in the order of its stream:
//
//   allocate, release   device memory, aligned to 16 bytes or more
//   allocate_lasting    the same with first contents, and outside any graph that is being captured
//   release_parked      frees what `release` could not, as its stream was being captured
//   stream_use          orders a call on one stream within the life of memory that another owns
//   pinned_block        a few bytes that both the host and a kernel can use
//   clear               sets bytes to 0
//   launch              calls `kernel(thread)` for each thread, in any order
//   launch_blocks       calls `kernel(number, block, shared)` for each block, in any order
//   wait, read_back     the only two that wait for the stream
//   exclusive_sum       a scan, in place
//   sort_pairs          a stable sort by the low bits of the keys, which may end in `spare`

#include "strew/core/error.hpp"

#include <thrust/detail/config.h>

#if THRUST_DEVICE_SYSTEM != THRUST_DEVICE_SYSTEM_CUDA
#include "strew/cuda/runtime/host.hpp"
#elif defined(__CUDACC__)
#include "strew/cuda/runtime/card.hpp"
#else
#include "strew/cuda.hpp needs nvcc, or -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"
#endif
