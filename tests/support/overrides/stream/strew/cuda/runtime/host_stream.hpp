#pragma once

// Takes the place of strew's file of this name, so that a test can delay work, shuffle threads, and
// capture and replay.

#include "strew/platform/config.hpp"

#include <functional>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

namespace testing {

class simulated_stream {
public:
  virtual void launch(std::int64_t threads, std::function<void(std::int64_t)> kernel) = 0;
  virtual void run_phase(std::int64_t count, const std::function<void(std::int64_t)>& function) = 0;
  virtual void release(void* data) = 0;
  virtual void wait() = 0;
  virtual bool is_capturing() const = 0;
  virtual ~simulated_stream() = default;
};

inline thread_local simulated_stream* simulation = nullptr;

} // namespace testing

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime::host_stream {

using testing::simulation;

inline bool is_capturing() { return simulation != nullptr && simulation->is_capturing(); }

template <class Kernel>
void launch(isize threads, const Kernel& kernel) {
  if (simulation != nullptr) {
    simulation->launch(threads, kernel);
  } else {
    thrust::for_each_n(thrust::device, thrust::counting_iterator<isize>(0), threads, kernel);
  }
}

void run_phase(int count, const auto& function) {
  if (simulation != nullptr) {
    simulation->run_phase(count, [&](std::int64_t i) { function(static_cast<int>(i)); });
  }
  for (int i = count - 1; simulation == nullptr && i >= 0; --i) {
    function(i);
  }
}

inline void release(void* data) {
  simulation != nullptr ? simulation->release(data) : ::operator delete(data);
}

inline void wait() {
  if (simulation != nullptr) {
    simulation->wait();
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime::host_stream
