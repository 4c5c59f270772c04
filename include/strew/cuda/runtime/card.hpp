#pragma once

// runtime.hpp on the CUDA runtime and CUB.

#include "strew/cuda/runtime/card_memory.hpp"
#include "strew/platform/device_loops.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <utility>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime {

inline constexpr unsigned block_size = 256;

/// `__grid_constant__` lets a kernel refer to its arguments where they lie.
template <class Kernel>
__global__ void run_threads(const __grid_constant__ Kernel kernel, isize first, isize end) {
  const isize thread = first + isize{blockIdx.x} * block_size + threadIdx.x;
  if (thread < end) {
    kernel(thread);
  }
}

struct thread_block {
  template <class Function>
  STREW_ANYWHERE void phase([[maybe_unused]] int count,
                            [[maybe_unused]] const Function& function) const {
#ifdef __CUDA_ARCH__
    STREW_KEEP_LOOP
    for (auto i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) {
      function(i);
    }
    __syncthreads();
#endif
  }

  template <class T>
  STREW_ANYWHERE T read(const T& object) const {
    const T value = object;
#ifdef __CUDA_ARCH__
    __syncthreads(); // before a phase may change it
#endif
    return value;
  }
};

/// Without the 1, the assembler spills registers to fit more blocks on a multiprocessor.
template <int Threads, class Shared, class Kernel>
__global__ void __launch_bounds__(Threads, 1)
    run_blocks(const __grid_constant__ Kernel kernel, isize first, isize /*end*/) {
  __shared__ Shared memory;
  const thread_block block;
  kernel(first + blockIdx.x, block, memory);
}

/// Starts `function` for `count` numbers, of which a block takes `per_block`.
[[nodiscard]] inline bool launch_grids(stream queue, const void* function, void* kernel,
                                       isize count, isize per_block, unsigned threads) {
  const isize per_grid = isize{INT32_MAX} * per_block;
  for (isize first = 0; first < count; first += per_grid) {
    const auto blocks =
        static_cast<unsigned>((std::min(count - first, per_grid) - 1) / per_block + 1);
    void* arguments[] = {kernel, &first, &count};
    if (!succeeds("cudaLaunchKernel",
                  cudaLaunchKernel(function, dim3(blocks), dim3(threads), arguments, 0, queue))) {
      return false;
    }
  }
  return true;
}

template <class Kernel>
concept fits_arguments = sizeof(Kernel) + 2 * sizeof(isize) <= 4096;

template <fits_arguments Kernel>
[[nodiscard]] bool launch(stream queue, isize threads, Kernel kernel) {
  return launch_grids(queue, reinterpret_cast<const void*>(&run_threads<Kernel>), &kernel, threads,
                      block_size, block_size);
}

template <int Threads, class Shared, fits_arguments Kernel>
[[nodiscard]] bool launch_blocks(stream queue, isize blocks, Kernel kernel) {
  return launch_grids(queue, reinterpret_cast<const void*>(&run_blocks<Threads, Shared, Kernel>),
                      &kernel, blocks, 1, Threads);
}

[[nodiscard]] inline bool clear(stream queue, void* data, isize bytes) {
  return succeeds("cudaMemsetAsync",
                  cudaMemsetAsync(data, 0, static_cast<std::size_t>(bytes), queue));
}

[[nodiscard]] inline bool wait(stream queue) {
  const beside_captures relaxed;
  return succeeds("cudaStreamSynchronize", cudaStreamSynchronize(queue));
}

[[nodiscard]] inline bool read_back(stream queue, void* host, const void* device,
                                    std::size_t bytes) {
  pinned_block block; // a copy to other memory takes the driver much longer
  const bool is_short = bytes <= pinned_block::capacity;
  const beside_captures relaxed;
  return (!is_short || block.take()) &&
         succeeds("cudaMemcpyAsync", cudaMemcpyAsync(is_short ? block.data() : host, device, bytes,
                                                     cudaMemcpyDeviceToHost, queue)) &&
         wait(queue) && (!is_short || std::memcpy(host, block.data(), bytes) != nullptr);
}

/// CUB's algorithms are called twice: to learn the size of their scratch memory, and to run.
template <class Algorithm>
[[nodiscard]] bool run_cub(const char* op, stream queue, Algorithm algorithm) {
  static_cast<void>(cudaGetLastError()); // CUB would take an earlier call's error for its own
  device_allocation scratch;
  std::size_t bytes = 0;
  if (!succeeds("CUB", algorithm(nullptr, bytes)) ||
      !allocate(op, queue, static_cast<isize>(bytes) + 1, memory_use::scratch, scratch)) {
    return false;
  }
  const cudaError_t result = algorithm(scratch.data, bytes);
  release(scratch);
  return succeeds("CUB", result);
}

template <class Number>
[[nodiscard]] bool exclusive_sum(const char* op, stream queue, Number* numbers, isize count) {
  using length = std::conditional_t<(CUB_VERSION >= 200800), isize, int>;
  if (!std::in_range<length>(count)) {
    return fail(error_kind::invalid_argument, op,
                "a mask of 2^37 elements or more needs CUDA 12.9");
  }
  return run_cub(op, queue, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers, static_cast<length>(count),
                                         named(queue));
  });
}

template <class Number>
[[nodiscard]] bool sort_pairs(const char* op, stream queue, Number*& keys, Number*& values,
                              Number* spare, isize count, int bits) {
  cub::DoubleBuffer<Number> both_keys(keys, spare);
  cub::DoubleBuffer<Number> both_values(values, spare + count);
  const bool sorted = run_cub(op, queue, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values,
                                           static_cast<Number>(count), 0, bits, named(queue));
  });
  keys = both_keys.Current();
  values = both_values.Current();
  return sorted;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime
