#pragma once

// The ops as plain loops over indices, sharing no code with the library.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>
#include <vector>

namespace naive {

using ints = std::vector<std::int64_t>;

inline std::int64_t count(const ints& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

/// Visits every index in row-major order.
inline void for_each_index(const ints& shape, const std::function<void(const ints&)>& visit) {
  ints index(shape.size(), 0);
  for (std::int64_t left = count(shape); left > 0; --left) {
    visit(index);
    for (std::size_t a = shape.size(); a > 0; --a) {
      if (++index[a - 1] < shape[a - 1]) {
        break;
      }
      index[a - 1] = 0;
    }
  }
}

/// The row-major place of `index` in a tensor that is broadcast to it.
inline std::size_t place(const ints& shape, const ints& index) {
  std::int64_t at = 0;
  for (std::size_t a = 0; a < shape.size(); ++a) {
    at = at * shape[a] + (shape[a] == 1 ? 0 : index[a + index.size() - shape.size()]);
  }
  return static_cast<std::size_t>(at);
}

template <class T>
struct tensor {
  ints shape;
  std::vector<T> items = std::vector<T>(static_cast<std::size_t>(count(shape)));

  T& operator[](const ints& index) { return items[place(shape, index)]; }
  const T& operator[](const ints& index) const { return items[place(shape, index)]; }
};

using mask = tensor<std::uint8_t>;

/// Throws `std::out_of_range` or `std::invalid_argument`. It is in trial.cpp, which always has
/// exceptions.
[[noreturn]] void refuse(bool out_of_range);

inline void require(bool condition) {
  if (!condition) {
    refuse(false);
  }
}

inline std::int64_t wrap(std::int64_t index, std::int64_t length) {
  if (index < -length || index >= length) {
    refuse(true);
  }
  return index < 0 ? index + length : index;
}

inline std::size_t wrap_axis(std::int64_t axis, const ints& shape) {
  return static_cast<std::size_t>(wrap(axis, std::ssize(shape)));
}

inline ints common_shape(ints left, ints right) {
  const std::size_t rank = std::max(left.size(), right.size());
  left.insert(left.begin(), rank - left.size(), 1);
  right.insert(right.begin(), rank - right.size(), 1);
  for (std::size_t a = 0; a < rank; ++a) {
    require(left[a] == right[a] || left[a] == 1 || right[a] == 1);
    left[a] = left[a] == 1 ? right[a] : left[a];
  }
  return left;
}

inline void require_value_fits(ints value, const ints& target) {
  while (value.size() > target.size() && value[0] == 1) {
    value.erase(value.begin());
  }
  require(common_shape(value, target) == target);
}

/// The elements that an op writes: `locate` maps an index within `shape` to an index of x.
struct region {
  ints shape;
  std::function<ints(ints)> locate;
  std::function<bool(const ints&)> skips = [](const ints& /*index*/) { return false; };
};

/// Visits the indices of a region that are not skipped, in row-major order.
inline void for_each_kept(const region& where, const std::function<void(const ints&)>& visit) {
  for_each_index(where.shape, [&](const ints& index) {
    if (!where.skips(index)) {
      visit(index);
    }
  });
}

struct range {
  std::int64_t axis;
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  std::int64_t step;
};

/// The positions of a Python slice, found by stepping through them.
inline ints positions(const range& r, std::int64_t length, bool writes_data) {
  require(r.step != 0);
  const std::int64_t low = r.step > 0 ? 0 : -1;
  const std::int64_t high = low + length;
  const auto wrapped = [&](std::int64_t bound) { return bound < 0 ? bound + length : bound; };
  const std::int64_t start = r.start ? wrapped(*r.start) : r.step > 0 ? low : high; // NOLINT
  const std::int64_t stop = r.stop ? wrapped(*r.stop) : r.step > 0 ? high : low;    // NOLINT
  const auto before = [&](std::int64_t a, std::int64_t b) { return r.step > 0 ? a < b : a > b; };
  ints result;
  for (std::int64_t at = std::clamp(start, low, high); before(at, std::clamp(stop, low, high));) {
    result.push_back(at);
    if (__builtin_add_overflow(at, r.step, &at)) {
      break;
    }
  }
  const auto ordinary = [](auto bound) {
    return bound && *bound != INT64_MAX && *bound != INT64_MIN;
  };
  if (writes_data && result.empty() && ordinary(r.start) && ordinary(r.stop) &&
      (before(start, stop) || before(r.start.value_or(0), r.stop.value_or(0)))) {
    refuse(true);
  }
  return result;
}

inline region slices(const ints& shape, const std::vector<range>& ranges, const ints& value = {}) {
  std::vector<std::pair<std::size_t, ints>> picked;
  std::set<std::size_t> seen;
  ints result = shape;
  for (const range& r : ranges) {
    const std::size_t axis = wrap_axis(r.axis, shape);
    require(seen.insert(axis).second);
    picked.emplace_back(
        axis, positions(r, shape[axis], !value.empty() && count(value) > 0 && count(shape) > 0));
    result[axis] = std::ssize(picked.back().second);
    const std::size_t from_end = shape.size() - axis;
    if (r.start && !r.stop && !value.empty() &&
        (from_end <= value.size() ? value[value.size() - from_end] : 1) != result[axis]) {
      refuse(result[axis] == 0);
    }
  }
  return {result, [=](ints index) {
            for (const auto& [axis, list] : picked) {
              index[axis] = list[static_cast<std::size_t>(index[axis])];
            }
            return index;
          }};
}

inline region one_slice(ints shape, std::int64_t given_axis, std::int64_t given_index) {
  const auto axis = static_cast<std::ptrdiff_t>(wrap(given_axis, std::ssize(shape)));
  const std::int64_t at = wrap(given_index, *(shape.begin() + axis));
  shape.erase(shape.begin() + axis);
  return {shape, [=](ints index) {
            index.insert(index.begin() + axis, at);
            return index;
          }};
}

inline region diagonal(const ints& shape, std::int64_t offset, std::int64_t axis1,
                       std::int64_t axis2) {
  require(shape.size() >= 2);
  const std::size_t row = wrap_axis(axis1, shape);
  const std::size_t col = wrap_axis(axis2, shape);
  require(row != col);
  ints rows;
  for (std::int64_t r = 0; r < shape[row]; ++r) {
    if (offset >= -r && offset < shape[col] - r) {
      rows.push_back(r);
    }
  }
  ints result;
  for (std::size_t a = 0; a < shape.size(); ++a) {
    if (a != row && a != col) {
      result.push_back(shape[a]);
    }
  }
  result.push_back(std::ssize(rows));
  return {result, [=](const ints& index) {
            const std::int64_t r = rows[static_cast<std::size_t>(index.back())];
            ints full(shape.size());
            for (std::size_t a = 0, next = 0; a < shape.size(); ++a) {
              full[a] =
                  a == row || a == col ? r + (a == col ? offset : 0) : index[next++]; // NOLINT
            }
            return full;
          }};
}

template <class T>
tensor<T> scatter(tensor<T> x, const region& where, const tensor<T>& value) {
  require_value_fits(value.shape, where.shape);
  for_each_kept(where, [&](const ints& index) { x[where.locate(index)] = value[index]; });
  return x;
}

template <class T>
tensor<T> gather(const tensor<T>& x, const region& where) {
  tensor<T> result{where.shape};
  for_each_kept(where, [&](const ints& index) { result[index] = x[where.locate(index)]; });
  return result;
}

template <class T>
tensor<T> broadcast(const tensor<T>& x, const ints& shape) {
  return gather(x, {shape, std::identity()});
}

/// The selected elements of a mask broadcast to `shape`, as a region of rank 1.
inline region selected(const mask& m, const ints& shape) {
  std::vector<ints> found;
  for_each_index(shape, [&](const ints& index) {
    if (m[index] != 0) {
      found.push_back(index);
    }
  });
  const ints length{std::ssize(found)};
  return {length, [found = std::move(found)](const ints& k) {
            return found[static_cast<std::size_t>(k[0])];
          }};
}

template <class T>
tensor<T> masked_scatter(const tensor<T>& x, const mask& m, const tensor<T>& value, bool exact) {
  const ints shape = common_shape(x.shape, m.shape);
  const region where = selected(m, shape);
  require(exact ? count(value.shape) == where.shape[0] : count(value.shape) >= where.shape[0]);
  return scatter(broadcast(x, shape), where, {where.shape, value.items});
}

template <class T>
tensor<T> masked_fill(const tensor<T>& x, const mask& m, const tensor<T>& value) {
  tensor<T> result{common_shape(x.shape, m.shape)};
  require_value_fits(value.shape, result.shape);
  for_each_index(result.shape, [&](const ints& index) {
    result[index] = m[index] != 0 ? value[index] : x[index];
  });
  return result;
}

} // namespace naive
