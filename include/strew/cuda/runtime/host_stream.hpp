#pragma once

// The stream of Thrust's host systems, which does its work at once.

#include "strew/platform/config.hpp"

#include <new>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime::host_stream {

inline bool is_capturing() { return false; }

template <class Kernel>
void launch(isize threads, const Kernel& kernel) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<isize>(0), threads,
                     [&](isize thread) { kernel(thread); });
}

void run_phase(int count, const auto& function) {
  for (int i = 0; i < count; ++i) {
    function(i);
  }
}

inline void release(void* data) { ::operator delete(data); }

inline void wait() {}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime::host_stream
