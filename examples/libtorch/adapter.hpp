#pragma once

// All that strew needs to know of libtorch.

#include <cstddef>
#include <cstdint>

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <strew/base.hpp>

template <>
struct strew::element_traits<at::Half> {
  static constexpr auto format = strew::float16_format::binary16;
};

template <>
struct strew::element_traits<at::BFloat16> {
  static constexpr auto format = strew::float16_format::bfloat16;
};

/// It throws unless `x` holds `T`. Ask for a const `T` where the tensor is only read.
template <class T>
strew::tensor_view<T> view(const at::Tensor& x) {
  TORCH_CHECK(x.is_cpu() && !x.is_neg(),
              "the tensor must lie in host memory, with no lazy negation");
  if constexpr (std::is_const_v<T>) {
    return strew::borrow(x.const_data_ptr<T>(), x.sizes(), x.strides());
  } else {
    return strew::borrow(x.mutable_data_ptr<T>(), x.sizes(), x.strides());
  }
}

/// Runs large ops on the threads that `torch.set_num_threads` controls.
struct aten_executor {
  static std::size_t concurrency() { return static_cast<std::size_t>(at::get_num_threads()); }

  static void run(std::size_t count, strew::task_ref task) {
    at::parallel_for(0, static_cast<std::int64_t>(count), 1,
                     [&](std::int64_t begin, std::int64_t end) {
                       for (; begin < end; ++begin) {
                         task(static_cast<std::size_t>(begin));
                       }
                     });
  }
};
