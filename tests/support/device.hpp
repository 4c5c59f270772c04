#pragma once

// Where the tests that serve both devices run their ops. With STREW_TEST_GPU, that is the GPU's
// back end: on a card under nvcc, and else on a host system of Thrust. Such a build has no xtensor.

#include <cstring>
#include <vector>

#ifdef STREW_TEST_GPU
#include <strew/cuda.hpp>
#else
#include <strew/strew.hpp>
#endif

#include "support/naive.hpp"

namespace testing {

#ifdef STREW_TEST_GPU

inline constexpr bool on_gpu = true;

template <class T>
using device_view = strew::cuda::tensor_view<T>;
template <class T>
using fresh_result = strew::cuda::tensor<T>;

/// The same memory, which both the host and the device must be able to reach, for the device.
template <class T>
device_view<T> placed(const strew::tensor_view<T>& view) {
  return strew::cuda::borrow(view.data(), view.shape(), view.strides());
}

/// Waits for the default stream.
inline void settle() { strew::cuda::stream_scope().check(); }

inline void read_bytes(void* to, const void* from, std::size_t count) {
  static_cast<void>(strew::detail::gpu::runtime::read_back({}, to, from, count));
}

#else

inline constexpr bool on_gpu = false;

template <class T>
using device_view = strew::tensor_view<T>;
template <class T>
using fresh_result = xt::xarray<T>;

inline void settle() {}
inline void read_bytes(void* to, const void* from, std::size_t count) {
  std::memcpy(to, from, count);
}

#endif

template <class Other>
const Other& placed(const Other& argument) {
  return argument; // NOLINT(bugprone-return-const-ref-from-parameter)
}

template <class Fresh>
auto read_result(const Fresh& made) {
  naive::tensor<std::remove_cvref_t<decltype(*made.data())>> result{
      {made.shape().begin(), made.shape().end()}};
  if (!result.items.empty()) {
    read_bytes(result.items.data(), made.data(), result.items.size() * sizeof result.items[0]);
  }
  return result;
}

/// Memory that both the host and the device can reach.
#if defined(STREW_TEST_GPU) && defined(__CUDACC__)
template <class T>
struct shared_allocator {
  using value_type = T;

  shared_allocator() = default;
  template <class U>
  shared_allocator(const shared_allocator<U>& /*other*/) {}

  static T* allocate(std::size_t count) {
    T* data = nullptr;
    return cudaMallocManaged(&data, count * sizeof(T)) == cudaSuccess ? data
                                                                      : throw std::bad_alloc();
  }
  static void deallocate(T* data, std::size_t /*count*/) { cudaFree(data); }
  bool operator==(const shared_allocator&) const = default;
};
#else
template <class T>
using shared_allocator = std::allocator<T>;
#endif

template <class T>
using shared_vector = std::vector<T, shared_allocator<T>>;

} // namespace testing
