#pragma once

// runtime.hpp on the CUDA runtime and CUB.

#include "strew/core/error.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime {

using stream = cudaStream_t;

/// For a failure that changes nothing. It must not show in the user's next `cudaGetLastError`.
inline bool quietly(cudaError_t result) {
  if (result != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
  }
  return result == cudaSuccess;
}

[[nodiscard]] inline bool succeeds(const char* step, cudaError_t result) {
  return quietly(result) ||
         fail(error_kind::device, "CUDA", "{} failed: {}", {step, cudaGetErrorString(result)});
}

[[nodiscard]] inline bool ask_capturing(stream queue, bool& capturing) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const bool known = succeeds("cudaStreamIsCapturing", cudaStreamIsCapturing(queue, &status));
  capturing = status != cudaStreamCaptureStatusNone;
  return known;
}

inline bool may_be_capturing(stream queue) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return !quietly(cudaStreamIsCapturing(queue, &status)) || status != cudaStreamCaptureStatusNone;
}

/// The current device, or -1.
inline int current_device() {
  int device = -1;
  return quietly(cudaGetDevice(&device)) ? device : -1;
}

/// Whether a kernel would fault on this address, as it is ordinary host memory. A graph's own
/// allocations are not mapped before it runs, so nothing is known during a capture.
inline bool is_out_of_reach(stream queue, const void* data) {
  cudaPointerAttributes attributes{};
  int reads_host_memory = 1;
  return !may_be_capturing(queue) && quietly(cudaPointerGetAttributes(&attributes, data)) &&
         attributes.type == cudaMemoryTypeUnregistered &&
         quietly(cudaDeviceGetAttribute(&reads_host_memory, cudaDevAttrPageableMemoryAccess,
                                        current_device())) &&
         reads_host_memory == 0;
}

/// By default a pool returns its free memory to the system at each wait, and getting it back takes
/// longer than most ops.
inline void keep_some_free_memory() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept = 0;
  if (quietly(cudaDeviceGetMemPool(&pool, current_device())) &&
      quietly(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept)) && kept == 0) {
    kept = std::uint64_t{256} << 20;
    quietly(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  }
}

[[nodiscard]] inline bool allocate(const char* /*op*/, stream queue, isize bytes, void*& data) {
  if (!may_be_capturing(queue)) {
    keep_some_free_memory();
  }
  return succeeds("cudaMallocAsync",
                  cudaMallocAsync(&data, static_cast<std::size_t>(bytes), queue));
}

inline void release(stream queue, void* data) { quietly(cudaFreeAsync(data, queue)); }

/// Any stream may use the memory at once, so it comes from an idle one, which is then waited for.
[[nodiscard]] inline bool allocate_lasting(const char* /*op*/, const void* contents,
                                           std::size_t size, void*& data) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed; // lets a capturing thread do this
  if (!succeeds("cudaThreadExchangeStreamCaptureMode",
                cudaThreadExchangeStreamCaptureMode(&mode))) {
    return false;
  }
  stream aside = nullptr;
  cudaError_t result = cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking);
  if (result == cudaSuccess) {
    result = cudaMallocAsync(&data, size, aside);
    result = result == cudaSuccess
                 ? cudaMemcpyAsync(data, contents, size, cudaMemcpyHostToDevice, aside)
                 : result;
    result = result == cudaSuccess ? cudaStreamSynchronize(aside) : result;
    quietly(cudaStreamDestroy(aside));
  }
  quietly(cudaThreadExchangeStreamCaptureMode(&mode));
  return succeeds("cudaMallocAsync", result);
}

inline constexpr unsigned block_size = 256;

/// `__grid_constant__` lets a kernel refer to its arguments where they lie.
template <class Kernel>
__global__ void run_threads(const __grid_constant__ Kernel kernel, isize first, isize end) {
  const isize thread = first + isize{blockIdx.x} * block_size + threadIdx.x;
  if (thread < end) {
    kernel(thread);
  }
}

template <class Kernel>
[[nodiscard]] bool launch(stream queue, isize threads, Kernel kernel) {
  static_assert(sizeof(Kernel) + 2 * sizeof(isize) <= 4096, "the limit on a kernel's arguments");
  constexpr isize per_grid = isize{INT32_MAX} * block_size;
  for (isize first = 0; first < threads; first += per_grid) {
    const auto blocks =
        static_cast<unsigned>((std::min(threads - first, per_grid) - 1) / block_size + 1);
    void* arguments[] = {&kernel, &first, &threads};
    if (!succeeds("cudaLaunchKernel", cudaLaunchKernel(run_threads<Kernel>, dim3(blocks),
                                                       dim3(block_size), arguments, 0, queue))) {
      return false;
    }
  }
  return true;
}

[[nodiscard]] inline bool wait(stream queue) {
  return succeeds("cudaStreamSynchronize", cudaStreamSynchronize(queue));
}

[[nodiscard]] inline bool read_back(stream queue, void* host, const void* device,
                                    std::size_t bytes) {
  return succeeds("cudaMemcpyAsync",
                  cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, queue)) &&
         wait(queue);
}

/// CUB's algorithms are called twice: to learn the size of their scratch memory, and to run.
template <class Algorithm>
[[nodiscard]] bool run_cub(const char* op, stream queue, Algorithm algorithm) {
  void* scratch = nullptr;
  std::size_t bytes = 0;
  if (!succeeds("CUB", algorithm(scratch, bytes)) ||
      !allocate(op, queue, static_cast<isize>(bytes) + 1, scratch)) {
    return false;
  }
  const cudaError_t result = algorithm(scratch, bytes);
  release(queue, scratch);
  return succeeds("CUB", result);
}

template <class Number>
[[nodiscard]] bool exclusive_sum(const char* op, stream queue, Number* numbers, isize count) {
  return run_cub(op, queue, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers, count, queue);
  });
}

template <class Number>
[[nodiscard]] bool sort_pairs(const char* op, stream queue, const Number* keys, Number* sorted_keys,
                              const Number* values, Number* sorted_values, isize count, int bits) {
  return run_cub(op, queue, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values,
                                           count, 0, bits, queue);
  });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime
