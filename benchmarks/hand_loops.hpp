#pragma once

// What a programmer writes without a library: nested loops over raw pointers.

#include <array>
#include <cstring>

#include "workload.hpp"

namespace bench {

/// A tensor of rank 3 or less, broadcast to exactly three axes.
template <class T>
struct cube {
  template <class Like>
  cube(const view<T>& tensor, const view<Like>& like) : data(tensor.data()) {
    std::copy_backward(like.shape().begin(), like.shape().end(), shape.end());
    const view<T> wide = strew::broadcast_to(tensor, shape);
    std::ranges::copy(wide.strides(), strides.begin());
  }
  explicit cube(const view<T>& tensor) : cube(tensor, tensor) {}

  T& operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    return data[i * strides[0] + j * strides[1] + k * strides[2]];
  }

  T* data;
  std::array<std::int64_t, 3> shape{1, 1, 1};
  std::array<std::int64_t, 3> strides{};
};

// Cubes are passed by value, so that the compiler keeps their strides in registers.

template <class T, class... Others>
void for_each_row(auto body, cube<T> x, cube<Others>... others) {
  for (std::int64_t i = 0; i < x.shape[0]; ++i) {
    for (std::int64_t j = 0; j < x.shape[1]; ++j) {
      body(&x(i, j, 0), &others(i, j, 0)...);
    }
  }
}

template <class T, class... Others>
void for_each_element(auto body, cube<T> x, cube<Others>... others) {
  for (std::int64_t i = 0; i < x.shape[0]; ++i) {
    for (std::int64_t j = 0; j < x.shape[1]; ++j) {
      for (std::int64_t k = 0; k < x.shape[2]; ++k) {
        body(x(i, j, k), others(i, j, k)...);
      }
    }
  }
}

template <class T>
void copy_items(T* to, const T* from, std::int64_t count) {
  std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(T));
}

/// Reorders the axes of cubes, so that loops follow the memory of the first.
template <class T, class... Others>
void follow_memory(cube<T>& x, cube<Others>&... others) {
  for (const std::size_t a : {0U, 1U, 0U}) {
    if (x.shape[a] != 1 && (x.shape[a + 1] == 1 || x.strides[a] < x.strides[a + 1])) {
      const auto exchange_axes = [a](auto& one) {
        std::swap(one.shape[a], one.shape[a + 1]);
        std::swap(one.strides[a], one.strides[a + 1]);
      };
      (exchange_axes(x), ..., exchange_axes(others));
    }
  }
}

template <class T>
void assign_by_hand(cube<T> x, cube<T> value) {
  if (x.strides[2] == 1 && value.strides[2] == 1 && x.shape[2] > 8) {
    for_each_row([count = x.shape[2]](T* to, const T* from) { copy_items(to, from, count); }, x,
                 value);
  } else {
    for_each_element([](T& to, const T& from) { to = from; }, x, value);
  }
}

/// Returns a loop that assigns `value` to `x`.
template <class T>
auto assignment(cube<T> x, cube<T> value) {
  follow_memory(x, value);
  return [=] { assign_by_hand(x, value); };
}

/// Calls `body(element of x, element of value)` for the listed slices of a matrix, in the order of
/// its memory.
template <class T>
void for_each_listed(auto body, cube<T> x, cube<T> value, const std::int64_t* index, bool rows) {
  if (x.strides[1] < x.strides[2]) {
    for (cube<T>* matrix : {&x, &value}) {
      std::swap(matrix->shape[1], matrix->shape[2]);
      std::swap(matrix->strides[1], matrix->strides[2]);
    }
    rows = !rows;
  }
  for (std::int64_t j = 0; j < value.shape[1]; ++j) {
    if (rows) {
      const std::int64_t row = index[j];
      for (std::int64_t k = 0; k < value.shape[2]; ++k) {
        body(x(0, row, k), value(0, j, k));
      }
    } else {
      for (std::int64_t k = 0; k < value.shape[2]; ++k) {
        body(x(0, j, index[k]), value(0, j, k));
      }
    }
  }
}

/// Calls `body(row of x, row of value, length)` for the listed rows of dense matrices.
template <class T>
void for_each_listed_row(auto body, cube<T> x, cube<T> value, const std::int64_t* index) {
  for (std::int64_t j = 0; j < value.shape[1]; ++j) {
    body(&x(0, index[j], 0), &value(0, j, 0), value.shape[2]);
  }
}

} // namespace bench
