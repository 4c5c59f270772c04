#pragma once

// runtime.hpp on Thrust's host systems.

#include "strew/core/error.hpp"
#include "strew/cuda/runtime/allocation.hpp"
#include "strew/cuda/runtime/host_stream.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime {

using stream = CUstream_st*;

inline bool may_be_capturing(stream /*queue*/) { return host_stream::is_capturing(); }

[[nodiscard]] inline bool ask_capturing(stream queue, bool& capturing) {
  capturing = may_be_capturing(queue);
  return true;
}

inline int current_device() { return -1; }
inline bool is_out_of_reach(stream /*queue*/, const void* /*data*/) { return false; }

inline int unreachable_owner(const void* /*data*/) { return -1; }

[[nodiscard]] inline bool allocate(const char* op, stream /*queue*/, isize bytes,
                                   memory_use /*use*/, device_allocation& made) {
  made.data = ::operator new(static_cast<std::size_t>(bytes), std::nothrow);
  return made.data != nullptr ||
         fail(error_kind::out_of_memory, op, "there is no memory for {} bytes", {bytes});
}

inline void release(const device_allocation& memory) { host_stream::release(memory.data); }
inline void release_parked(stream /*queue*/) {}

struct stream_use {
  static void add(stream /*queue*/, const void* /*data*/) {}
};

[[nodiscard]] inline bool allocate_lasting(const char* op, stream owner, const void* contents,
                                           std::size_t size, device_allocation& made) {
  return allocate(op, owner, static_cast<isize>(size), memory_use::scratch, made) &&
         std::memcpy(made.data, contents, size) != nullptr;
}

class pinned_block {
public:
  [[nodiscard]] static bool take() { return true; }
  std::byte* data() { return bytes_; }

private:
  alignas(8) std::byte bytes_[8] = {};
};

template <class Kernel>
[[nodiscard]] bool launch(stream /*queue*/, isize threads, const Kernel& kernel) {
  host_stream::launch(threads, kernel);
  return true;
}

struct thread_block {
  static void phase(int count, const auto& function) { host_stream::run_phase(count, function); }
  static auto read(const auto& object) { return object; }
};

template <int Threads, class Shared, class Kernel>
[[nodiscard]] bool launch_blocks(stream queue, isize blocks, const Kernel& kernel) {
  return launch(queue, blocks, [kernel](isize number) {
    Shared memory;
    std::memset(&memory, 0xA5, sizeof memory); // so that no kernel relies on what it holds
    const thread_block block;
    kernel(number, block, memory);
  });
}

[[nodiscard]] inline bool clear(stream queue, void* data, isize bytes) {
  return launch(queue, 1,
                [=](isize /*thread*/) { std::memset(data, 0, static_cast<std::size_t>(bytes)); });
}

[[nodiscard]] inline bool wait(stream /*queue*/) {
  host_stream::wait();
  return true;
}

[[nodiscard]] inline bool read_back(stream queue, void* host, const void* device,
                                    std::size_t bytes) {
  return wait(queue) && std::memcpy(host, device, bytes) != nullptr;
}

template <class Number>
[[nodiscard]] bool exclusive_sum(const char* /*op*/, stream queue, Number* numbers, isize count) {
  return launch(queue, 1, [=](isize /*thread*/) {
    thrust::exclusive_scan(thrust::device, numbers, numbers + count, numbers);
  });
}

template <class Number>
[[nodiscard]] bool sort_pairs(const char* /*op*/, stream queue, Number*& keys, Number*& values,
                              Number* /*spare*/, isize count, int bits) {
  return launch(queue, 1, [=](isize /*thread*/) {
    const Number low = (Number{1} << (bits - 1) << 1) - 1;
    thrust::stable_sort_by_key(thrust::device, keys, keys + count, values,
                               [=](Number a, Number b) { return (a & low) < (b & low); });
  });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime
