#pragma once

// What every call of the CUDA runtime needs: its stream, its errors, and the rules of capture.

#include "strew/core/error.hpp"

#include <cuda_runtime.h>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime {

using stream = cudaStream_t;

/// A handle that means the same in files with either kind of default stream, and so in CUB.
inline stream named(stream queue) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return queue != nullptr ? queue : cudaStreamPerThread;
#else
  return queue != nullptr ? queue : cudaStreamLegacy;
#endif
}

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

/// While it lives, this thread may allocate, free and wait without spoiling the capture of some
/// other stream, on any thread.
class beside_captures {
public:
  beside_captures() { quietly(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  ~beside_captures() { quietly(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  beside_captures(const beside_captures&) = delete;
  beside_captures& operator=(const beside_captures&) = delete;

private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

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

/// The GPU that has this address, if the current one cannot reach it; or else -1.
inline int unreachable_owner(const void* data) {
  static const bool has_several = [] {
    int count = 0;
    return quietly(cudaGetDeviceCount(&count)) && count > 1;
  }();
  cudaPointerAttributes attributes{};
  return has_several && quietly(cudaPointerGetAttributes(&attributes, data)) &&
                 attributes.type == cudaMemoryTypeDevice && attributes.device != current_device() &&
                 attributes.devicePointer == nullptr
             ? attributes.device
             : -1;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime
