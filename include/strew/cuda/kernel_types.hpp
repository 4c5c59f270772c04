#pragma once

// What all of the GPU's kernels share. To the engine, each is the host function that starts the
// threads.

#include "strew/engine/job.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct gpu_kernels {
  static constexpr bool is_host = false;
};

using device_tensor = typed_operand<gpu_kernels>;

struct used_places;

auto kernel_in_slot(gpu_kernels, copy_slot)
    -> void (*)(const device_tensor& dst, const device_tensor& src);
auto kernel_in_slot(gpu_kernels, fit_slot)
    -> bool (*)(const char* op, const device_tensor& value, const used_places&);

/// Kernels read bits where they lie.
auto kernel_in_slot(gpu_kernels, unpack_slot) -> std::nullptr_t;

/// What a chosen kernel reads its value from: a `converting_source`, or for `void` the elements as
/// they are.
template <class Source>
struct reading {};

template <class T>
inline constexpr bool has_arithmetic = sizeof(T) <= 8 || integer_type<T>;
template <class T>
inline constexpr bool has_arithmetic<complex_pair<T>> = has_arithmetic<T>;

template <>
inline constexpr bool has_arithmetic<void> = false;

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
