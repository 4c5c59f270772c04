#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

#include <strew/core/tensor_view.hpp>

/// A shape, and its elements in row-major order. The tests number their memory, so that an element
/// tells where it lies.
struct listing {
  std::vector<std::int64_t> shape;
  std::vector<float> elements;

  bool operator==(const listing&) const = default;

  friend std::ostream& operator<<(std::ostream& out, const listing& list) {
    for (const std::int64_t extent : list.shape) {
      out << '[' << extent << ']';
    }
    for (const float element : list.elements) {
      out << ' ' << element;
    }
    return out;
  }
};

inline listing contents(const strew::tensor_view<const float>& view) {
  listing result{{view.shape().begin(), view.shape().end()}, {}};
  for (std::int64_t flat = 0; flat < view.size(); ++flat) {
    std::int64_t offset = 0;
    std::int64_t rest = flat;
    for (std::size_t axis = view.rank(); axis-- > 0; rest /= view.shape()[axis]) {
      offset += rest % view.shape()[axis] * view.strides()[axis];
    }
    result.elements.push_back(view.data()[offset]);
  }
  return result;
}
