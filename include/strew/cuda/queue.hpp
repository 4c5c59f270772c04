#pragma once

// This thread's stream, and how kernels and memory get onto it.

#include "strew/cuda/runtime/runtime.hpp"
#include "strew/engine/scratch_area.hpp"

#include <utility>

namespace strew::inline STREW_RELEASE::detail {

/// What a check on the device leaves for the host: all that its message needs. The host keeps
/// nothing, as a graph may be replayed at any later time.
struct fault {
  /// Null unless the check failed.
  void (*report)(const fault& self);
  alignas(16) std::byte found[32];
  struct alignas(16) {
    std::byte bytes[384];
  } facts;
};

/// In device memory, where all zeros means that nothing is wrong.
struct device_status {
  unsigned long long first_bad_inverted;
  fault first;
};

struct STREW_PROCESS_WIDE stream_state : scope_link<stream_state> {
  CUstream_st* stream = nullptr;
  bool is_deferred = false;
  device_status* status = nullptr; // if deferred
};

STREW_PROCESS_WIDE inline constinit thread_local stream_state* current_stream = nullptr;

/// Owns stream-ordered memory, which goes back to the stream that it came from.
class device_buffer {
public:
  STREW_INLINE device_buffer() = default;
  STREW_INLINE device_buffer(device_buffer&& other) noexcept { swap(other); }
  STREW_INLINE device_buffer& operator=(device_buffer&& other) noexcept {
    device_buffer(std::move(other)).swap(*this);
    return *this;
  }

  STREW_INLINE ~device_buffer() {
    if (memory_.data != nullptr) {
      gpu::runtime::release(memory_);
    }
  }

  /// Makes room for `count` items, which are not initialised. Call it once.
  [[nodiscard]] STREW_INLINE bool allocate(const char* op, isize count, isize item_size,
                                           memory_use use = memory_use::scratch) {
    STREW_ASSERT(memory_.data == nullptr);
    isize bytes = 0;
    return count == 0 ||
           gpu::runtime::allocate(
               op, current_stream != nullptr ? current_stream->stream : nullptr,
               __builtin_mul_overflow(count, item_size, &bytes) ? isize_max : bytes, use, memory_);
  }

  /// Memory that starts as a copy of `contents`, and outlives graphs.
  template <class T>
  [[nodiscard]] STREW_INLINE bool allocate_lasting(const char* op, CUstream_st* stream,
                                                   const T& contents) {
    STREW_ASSERT(memory_.data == nullptr);
    return gpu::runtime::allocate_lasting(op, stream, &contents, sizeof contents, memory_);
  }

  template <class T = std::byte>
  STREW_INLINE T* data() const {
    return static_cast<T*>(memory_.data);
  }

private:
  STREW_INLINE void swap(device_buffer& other) noexcept { std::swap(memory_, other.memory_); }

  device_allocation memory_;
};

inline namespace STREW_BUILD {
namespace gpu {

using device_scratch = scratch_area<device_buffer>;

inline stream_state queue() { return current_stream != nullptr ? *current_stream : stream_state{}; }

/// After a check has failed in a deferred scope, no kernel does anything.
template <class Kernel>
struct unless_failed {
  template <class... Block>
  STREW_ANYWHERE void operator()(isize number, Block&... block) const {
    if (status == nullptr || status->first.report == nullptr) {
      kernel(number, block...);
    }
  }

  const device_status* status;
  Kernel kernel;
};

template <class Kernel>
bool launch(isize threads, const Kernel& kernel) {
  const stream_state now = queue();
  return !has_failed() &&
         (threads == 0 ||
          runtime::launch(now.stream, threads, unless_failed<Kernel>{now.status, kernel}));
}

/// For a kernel whose `threads` work together. It is called with its block's number, the block, and
/// its `shared` state, which starts undefined. All threads of a block run the same statements with
/// the same values, and only these touch memory that the kernel writes:
///
///     block.phase(count, f)   calls f(i) for each i below `count`, in any order, and then waits for all
///     block.read(object)      gives all the threads its value
///
/// So a host can run a block on one thread, a phase at a time.
template <class Kernel>
bool launch_blocks(isize blocks, const Kernel& kernel) {
  const stream_state now = queue();
  return !has_failed() &&
         (blocks == 0 || runtime::launch_blocks<Kernel::threads, typename Kernel::shared>(
                             now.stream, blocks, unless_failed<Kernel>{now.status, kernel}));
}

/// Sets one object in device memory. Unlike a copy from the host, this never waits, and a graph
/// keeps the value.
template <class T>
struct set_object {
  STREW_ANYWHERE void operator()(isize /*thread*/) const { *object = value; }

  T* object;
  T value;
};

/// Refuses memory on which a kernel would fault, as another GPU has it.
[[nodiscard]] inline bool check_in_reach(const char* op, const char* name, const void* data) {
  const int owner = data != nullptr ? runtime::unreachable_owner(data) : -1;
  return owner < 0 || fail(error_kind::invalid_argument, op,
                           "{} is on GPU {}, which the current one, GPU {}, cannot reach; call "
                           "cudaSetDevice, or give it access: cudaMemPoolSetAccess for a "
                           "cuda::tensor or other pool memory, and else cudaDeviceEnablePeerAccess",
                           {name, owner, runtime::current_device()});
}

/// Readies memory for the work that a call is about to queue.
[[nodiscard]] inline bool admit_memory(const char* op, const char* name, const void* data,
                                       runtime::stream_use& use) {
  if (!check_in_reach(op, name, data)) {
    return false;
  }
  use.add(queue().stream, data);
  return true;
}

/// Refuses a wait that would break a capture.
[[nodiscard]] inline bool check_not_capturing(const char* op, runtime::stream stream,
                                              const char* advice) {
  bool capturing = false;
  return runtime::ask_capturing(stream, capturing) &&
         (!capturing ||
          fail(error_kind::invalid_argument, op, "the stream is being captured, {}", {advice}));
}

/// For an op that is about to wait for its stream.
[[nodiscard]] inline bool check_may_wait(const char* op) {
  if (queue().is_deferred) {
    return fail(
        error_kind::invalid_argument, op,
        "the size of its result depends on device data, and a deferred scope cannot wait for that");
  }
  return check_not_capturing(op, queue().stream,
                             "so nothing can wait for it; use a strew::cuda::deferred scope");
}

/// For a function that the user calls in order to wait.
template <class T>
[[nodiscard]] bool fetch(const char* op, T& value, const T* on_device) {
  return check_not_capturing(op, queue().stream, "so nothing can wait for it") &&
         runtime::read_back(queue().stream, &value, on_device, sizeof value);
}

} // namespace gpu
} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
