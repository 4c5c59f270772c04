#pragma once

// A call from Python, as bridge.py makes it.

#include <complex>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include <strew/interop/dlpack.hpp>
#include <strew/strew.hpp>
#include <xtl/xhalf_float.hpp>

// A macro, because an overloaded name cannot be passed as a value.
#define IN_EITHER_FORM(op, ...)                                                                    \
  (c.in_place ? void(strew::op##_(__VA_ARGS__)) : c.give(strew::op(__VA_ARGS__)))

namespace bridge {

/// A tensor, a list of integers, or a real number. One integer is a list of one.
struct argument {
  template <class T>
  strew::tensor_view<T> view() const {
    return strew::borrow<T>(*tensor);
  }
  std::span<const std::int64_t> list() const { return {integers, count}; }
  std::int64_t integer() const { return integers[0]; }

  template <class T>
  void as_scalar_or_tensor(const auto& use) const {
    if (tensor == nullptr) {
      use(real);
    } else {
      use(view<const T>());
    }
  }

  void as_mask(const auto& use) const {
    if (tensor->dtype.code == kDLUInt) {
      use(view<const std::uint8_t>());
    } else {
      use(view<const bool>());
    }
  }

  void as_index(const auto& use) const {
    if (tensor->dtype.bits == 32) {
      use(view<const std::int32_t>());
    } else {
      use(view<const std::int64_t>());
    }
  }

  const DLTensor* tensor;
  const std::int64_t* integers;
  std::size_t count;
  double real;
};

/// Takes a dense result, and copies it.
using receiver = void (*)(const void* data, const std::int64_t* shape, std::size_t rank);

struct call {
  const argument& operator[](int position) const { return arguments[position]; }

  void give(const auto& result) const {
    const auto view = strew::borrow(result);
    receive(view.data(), view.shape().data(), view.rank());
  }

  std::string_view op; // without the underscore
  bool in_place;
  std::string_view dtype;
  const argument* arguments;
  receiver receive;
};

using any_generator = std::variant<strew::generator, strew::torch_generator>;

// Each returns false if the op, or the element type, is not one of its own.
bool run_move(const call& c);
bool run_indexed(const call& c);
bool run_sample(const call& c, any_generator& gen);
bool run_choice(const call& c, any_generator& gen);
bool run_decoding(const call& c, any_generator& gen);

/// Returns `use.operator()<T>()` for the type with this NumPy name.
bool with_float_type(std::string_view name, const auto& use) {
  return (name == "float16" && use.template operator()<xtl::half_float>()) ||
         (name == "bfloat16" && use.template operator()<strew::bfloat16>()) ||
         (name == "float32" && use.template operator()<float>()) ||
         (name == "float64" && use.template operator()<double>());
}

bool with_real_type(std::string_view name, const auto& use) {
  return (name == "bool" && use.template operator()<bool>()) ||
         (name == "uint8" && use.template operator()<std::uint8_t>()) ||
         (name == "int8" && use.template operator()<std::int8_t>()) ||
         (name == "int16" && use.template operator()<std::int16_t>()) ||
         (name == "int32" && use.template operator()<std::int32_t>()) ||
         (name == "int64" && use.template operator()<std::int64_t>()) || with_float_type(name, use);
}

bool with_complex_type(std::string_view name, const auto& use) {
  return (name == "complex64" && use.template operator()<std::complex<float>>()) ||
         (name == "complex128" && use.template operator()<std::complex<double>>());
}

} // namespace bridge
