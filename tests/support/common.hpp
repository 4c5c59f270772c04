#pragma once

#include <doctest/doctest.h>
#include <tuple>

#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <string>
#include <vector>

#include "support/device.hpp"

#if defined(__cpp_exceptions) && !defined(STREW_TEST_GPU)
#include <xtl/xhalf_float.hpp>
#endif

namespace testing {

using naive::ints;
#if defined(__cpp_exceptions) && !defined(STREW_TEST_GPU)
using half = xtl::half_float;
#elif defined(__CUDACC__)
using half = __half;
#elif defined(__wasm__)
using half = strew::detail::binary16;
#else
using half = _Float16;
#endif
using strew::bfloat16;
using reals = std::vector<double>;
using bytes = std::vector<std::uint8_t>;

/// Element types that are only bits.
using pixel = std::array<std::uint8_t, 3>;
using quad = std::array<std::uint64_t, 2>;

/// The element at `index`, by plain arithmetic on the strides.
template <class T>
T* address(const strew::tensor_view<T>& view, const ints& index) {
  return view.data() +
         std::inner_product(index.begin(), index.end(), view.strides().begin(), std::int64_t{0});
}

ints shape_of(const auto& x) { return {x.shape().begin(), x.shape().end()}; }

template <class T>
[[gnu::noinline]] naive::tensor<std::remove_const_t<T>> read(const strew::tensor_view<T>& view) {
  naive::tensor<std::remove_const_t<T>> result{shape_of(view)};
  naive::for_each_index(result.shape, [&](const ints& index) {
    std::memcpy(static_cast<void*>(&result[index]), address(view, index), sizeof(T));
  });
  return result;
}

/// The elements of any tensor in row-major order.
reals values(const auto& x) {
  const auto view = strew::borrow(x);
  reals result;
  naive::for_each_index(shape_of(view), [&](const ints& index) {
    result.push_back(static_cast<double>(*address(view, index)));
  });
  return result;
}

#ifndef STREW_TEST_GPU
template <class T = float>
xt::xarray<T> make(const ints& shape, const reals& items = {}) {
  auto result = xt::xarray<T>::from_shape(std::vector<std::size_t>(shape.begin(), shape.end()));
  for (std::size_t i = 0; i < result.size(); ++i) {
    result.data()[i] = static_cast<T>(items.empty() ? 0 : items.at(i));
  }
  return result;
}
#endif

/// The message of the `Error` that `action` throws.
template <class Error>
std::string message_of(const auto& action) {
#ifdef __cpp_exceptions
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
#else
  const strew::error_scope errors;
  action();
  return std::string(errors.message());
#endif
}

/// Switches to the scalar backend while it lives.
class scalar_backend_scope {
public:
  scalar_backend_scope() { strew::detail::chosen_backend() = strew::detail::backend::one_lane; }
  ~scalar_backend_scope() { strew::detail::chosen_backend() = before_; }
  scalar_backend_scope(const scalar_backend_scope&) = delete;
  scalar_backend_scope& operator=(const scalar_backend_scope&) = delete;

private:
  strew::detail::backend before_ = strew::detail::chosen_backend();
};

} // namespace testing

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& items) {
    String text = "[";
    for (std::size_t i = 0; i < std::min<std::size_t>(items.size(), 40); ++i) {
      text += toString(items[i]) + String(" ");
    }
    return text + "]";
  }
};
