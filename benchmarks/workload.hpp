#pragma once

#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <strew/strew.hpp>

#include "hand/loops.hpp"

namespace bench {

using ints = std::vector<std::int64_t>;

inline constexpr std::int64_t side = 1024;
inline constexpr std::int64_t million = side * side;

template <class T>
using view = strew::tensor_view<T>;

/// A tensor as the Python peers see it, so that they work on the same memory.
using shared_tensor = hand::tensor;

/// An element as the hand loops move it.
template <class T>
using word_of = std::conditional_t<sizeof(T) == 16, hand::word128, strew::detail::bits_of<T>>;

template <class T>
using by_hand = hand::moves<word_of<T>>;

template <class T>
word_of<T>* words(const view<T>& tensor) {
  return reinterpret_cast<word_of<T>*>(tensor.data());
}

template <class T>
const char* dtype_name() {
  constexpr std::array floats{"", "bfloat16", "float32", "float64", "complex128"};
  if constexpr (std::is_integral_v<T>) {
    return sizeof(T) == 8 ? "int64" : std::is_same_v<T, bool> ? "bool" : "uint8"; // NOLINT
  } else {
    return floats.at(std::countr_zero(sizeof(T)));
  }
}

template <class T>
shared_tensor share(const view<T>& tensor) {
  return {tensor.data(),
          dtype_name<std::remove_const_t<T>>(),
          {tensor.shape().begin(), tensor.shape().end()},
          {tensor.strides().begin(), tensor.strides().end()}};
}

template <class T>
xt::xarray<T> uninitialised(std::span<const std::int64_t> shape) {
  return xt::xarray<T>::from_shape(std::vector<std::size_t>(shape.begin(), shape.end()));
}

/// One job, with its data and each way of doing it.
struct workload {
  /// A dense tensor that lives as long as the workload, with elements uniform in [low, high).
  template <class T>
  view<T> random(const ints& shape, double low = 1, double high = 100) {
    const auto memory = std::make_shared<xt::xarray<T>>(uninitialised<T>(shape));
    std::array<float, 4096> values{};
    for (std::size_t i = 0; i < memory->size(); ++i) {
      if (i % values.size() == 0) {
        strew::uniform_(values, low, high, gen);
      }
      memory->data()[i] = static_cast<T>(values[i % values.size()]);
    }
    owned.push_back(memory);
    return strew::borrow(memory->data(), shape);
  }

  view<bool> mask(const ints& shape, double density) {
    return strew::bernoulli_(random<bool>(shape), density, gen);
  }

  /// `count` different indices below `length`, in random order.
  view<std::int64_t> indices(std::int64_t count, std::int64_t length);

  /// Frees an out-of-place result at once, as the peers do, unless it is wanted for a comparison.
  template <class T>
  void produce(xt::xarray<T> tensor, const char* name = "result") {
    asm volatile("" : : "r"(tensor.data()) : "memory");
    if (keeps_result) {
      const auto kept = std::make_shared<xt::xarray<T>>(std::move(tensor));
      owned.push_back(kept);
      tensors[name] = share(strew::borrow(*kept));
    }
  }

  /// The same for the second gradient of a pair.
  template <class T>
  void produce_second(T gradient) {
    if constexpr (std::is_arithmetic_v<T>) {
      produce(xt::xarray<T>(gradient), "second");
    } else {
      produce(std::move(gradient), "second");
    }
  }

  std::string op;
  std::map<std::string, shared_tensor> tensors;
  std::map<std::string, double> numbers;
  std::map<std::string, std::function<void()>> ways;

  bool keeps_result = false;
  std::int64_t step = 0; // for a job that moves on with each call
  strew::generator gen{1};
  std::vector<std::shared_ptr<void>> owned;
};

struct catalogue_entry {
  std::string name;
  std::function<void(workload&)> set_up;
};

std::vector<catalogue_entry> main_workloads();
std::vector<catalogue_entry> user_calls();
std::vector<catalogue_entry> real_jobs();
std::vector<catalogue_entry> indexed_workloads();
std::vector<catalogue_entry> random_workloads();
std::vector<catalogue_entry> out_of_place_workloads();
std::vector<catalogue_entry> loader_workloads();
std::vector<catalogue_entry> token_workloads();

/// Every workload. Data is made only when one is set up.
const std::vector<catalogue_entry>& catalogue();

} // namespace bench
