#pragma once

// runtime.hpp on Thrust's host systems.

#include "strew/core/error.hpp"
#include "strew/cuda/runtime/host_stream.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>

struct CUstream_st; // NOLINT(readability-redundant-declaration)

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime {

using stream = CUstream_st*;

inline bool may_be_capturing(stream /*queue*/) { return host_stream::is_capturing(); }

[[nodiscard]] inline bool ask_capturing(stream queue, bool& capturing) {
  capturing = may_be_capturing(queue);
  return true;
}

inline int current_device() { return -1; }
inline bool is_out_of_reach(stream /*queue*/, const void* /*data*/) { return false; }

[[nodiscard]] inline bool allocate(const char* op, stream /*queue*/, isize bytes, void*& data) {
  data = ::operator new(static_cast<std::size_t>(bytes), std::nothrow);
  return data != nullptr ||
         fail(error_kind::out_of_memory, op, "there is no memory for {} bytes", {bytes});
}

inline void release(stream /*queue*/, void* data) { host_stream::release(data); }

[[nodiscard]] inline bool allocate_lasting(const char* op, const void* contents, std::size_t size,
                                           void*& data) {
  return allocate(op, {}, static_cast<isize>(size), data) &&
         std::memcpy(data, contents, size) != nullptr;
}

template <class Kernel>
[[nodiscard]] bool launch(stream /*queue*/, isize threads, const Kernel& kernel) {
  host_stream::launch(threads, kernel);
  return true;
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
[[nodiscard]] bool sort_pairs(const char* /*op*/, stream queue, const Number* keys,
                              Number* sorted_keys, const Number* values, Number* sorted_values,
                              isize count, int bits) {
  return launch(queue, 1, [=](isize /*thread*/) {
    std::copy_n(keys, count, sorted_keys);
    std::copy_n(values, count, sorted_values);
    const Number low = (Number{1} << bits) - 1;
    thrust::stable_sort_by_key(thrust::device, sorted_keys, sorted_keys + count, sorted_values,
                               [=](Number a, Number b) { return (a & low) < (b & low); });
  });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime
