#pragma once

// The GPU as typed code sees it.

#include "strew/cuda/generator.hpp"
#include "strew/cuda/loops/loops.hpp"
#include "strew/cuda/tensor.hpp"
#include "strew/engine/draws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {
namespace gpu {

template <class Source, class Key>
kernel_for<gpu_kernels, Key> choose_kernel(reading<Source> /*from*/, replays<Key> /*key*/) {
  static_assert(never<Key>, "strew: PyTorch's generators are replayed on the CPU alone; on the "
                            "GPU, use a strew::generator");
  return {};
}

template <class Source, class Key>
kernel_for<gpu_kernels, Key> choose_kernel(reading<Source> /*from*/, Key /*key*/) {
  static_assert(never<Key>,
                "strew: the GPU has no floats or indices of more than 64 bits to compute with");
  return {};
}

struct device {
  using kernels = gpu_kernels;
  using buffer = device_buffer;
  template <class T>
  using view = cuda::tensor_view<T>;
  template <class T>
  using single_number = cuda::scalar<T>;

  template <class Entry>
  static auto engine(Entry /*key*/) {
    return &Entry::template run<gpu_loops>;
  }

  template <class Key>
  static kernel_for<kernels, Key> kernel(Key key) {
    return choose_kernel(reading<void>(), key);
  }

  /// The kernel for `key`, when what it reads is a `From`. The key `converts` refuses a pair of
  /// types that the GPU lacks.
  template <class To, class From, class Key>
  static kernel_for<kernels, Key> kernel_reading(Key key) {
    constexpr bool can_convert = has_arithmetic<To> && has_arithmetic<From>;
    return choose_kernel(
        reading<std::conditional_t<can_convert, converting_source<To, From>, void>>(), key);
  }

  /// Kernels read a mask or a parameter as it is.
  template <class To, class From>
  static kernel_in<kernels, copy_slot> argument_kernel() {
    if constexpr (has_arithmetic<From>) {
      return nullptr;
    } else {
      return kernel(converts<To, From>());
    }
  }
};

} // namespace gpu

template <class T>
struct home_device<cuda::tensor_view<T>> : std::type_identity<gpu::device> {};
template <>
struct home_device<cuda::generator> : std::type_identity<gpu::device> {};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
