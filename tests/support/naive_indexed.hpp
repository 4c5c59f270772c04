#pragma once

// The indexed ops as plain loops, sharing no code with the library but its options.

#include <cmath>
#include <map>

#include <strew/core/options.hpp>

#include "support/naive.hpp"

namespace naive {

using indices = tensor<std::int64_t>;

/// Checks and wraps indices. One that is skipped stays negative.
inline indices positions_of(indices given, std::int64_t length, strew::negative rule) {
  for (std::int64_t& index : given.items) {
    if (index < 0 && rule == strew::negative::refuse) {
      refuse(true);
    }
    index = index < 0 && rule == strew::negative::skip ? index : wrap(index, length);
  }
  return given;
}

/// NumPy's `x[..., i, j, ...]`, with the first index on `axis`.
inline region indexed(const ints& shape, std::size_t axis, std::vector<indices> given,
                      strew::negative rule = strew::negative::wrap) {
  require(axis + given.size() <= shape.size());
  ints list;
  for (const indices& index : given) {
    list = common_shape(list, index.shape);
  }
  for (std::size_t k = 0; k < given.size(); ++k) {
    given[k] = positions_of(given[k], shape[axis + k], rule);
  }
  const auto first = static_cast<std::ptrdiff_t>(axis);
  const auto replaced = [first](ints whole, std::ptrdiff_t length, const ints& part) {
    whole.insert(whole.erase(whole.begin() + first, whole.begin() + first + length), part.begin(),
                 part.end());
    return whole;
  };
  const auto locate = [=](const ints& index) {
    const ints entry(index.begin() + first, index.begin() + first + std::ssize(list));
    ints found;
    for (const indices& positions : given) {
      found.push_back(positions[entry]);
    }
    return replaced(index, std::ssize(list), found);
  };
  return {replaced(shape, std::ssize(given), list), locate,
          [=](const ints& index) { return std::ranges::min(locate(index)) < 0; }};
}

inline region listed_slices(ints shape, indices list, std::int64_t axis,
                            strew::negative rule = strew::negative::wrap) {
  shape = shape.empty() ? ints{1} : shape;
  list.shape = list.shape.empty() ? ints{1} : list.shape;
  return indexed(shape, wrap_axis(axis, shape), {list}, rule);
}

inline region along_axis(const ints& shape, const indices& given, std::int64_t given_axis,
                         bool reads, strew::negative rule = strew::negative::wrap) {
  const std::size_t axis = wrap_axis(given_axis, shape);
  require(given.shape.size() == shape.size());
  ints others = shape;
  others[axis] = given.shape[axis];
  const ints listed = common_shape(others, given.shape);
  require(reads || listed == others);
  const indices positions = positions_of(given, shape[axis], rule);
  return {listed,
          [=](ints index) {
            index[axis] = positions[index];
            return index;
          },
          [=](const ints& index) { return positions[index] < 0; }};
}

inline region windows(const ints& shape, const ints& value, indices starts, std::int64_t given_axis,
                      strew::cache_options options) {
  const std::size_t axis = wrap_axis(given_axis, shape);
  const std::size_t from_end = shape.size() - axis;
  ints listed = shape;
  listed[axis] = from_end <= value.size() ? value[value.size() - from_end] : 1;
  require(axis != 0 && listed[axis] <= shape[axis] &&
          common_shape(starts.shape, {shape[0]}) == ints{shape[0]});
  require_value_fits(value, listed);
  require(!options.exact || (value == listed && starts.shape == ints{shape[0]}));
  for (std::int64_t& start : starts.items) {
    start += start < 0 && options.negative == strew::negative::wrap ? shape[axis] : 0;
    if (start < 0 ? options.negative != strew::negative::skip
                  : !options.circular && start + listed[axis] > shape[axis]) {
      refuse(true);
    }
  }
  return {listed,
          [=](ints index) {
            index[axis] = (starts[{index[0]}] + index[axis]) % shape[axis];
            return index;
          },
          [=](const ints& index) { return starts[{index[0]}] < 0; }};
}

/// Combines the terms of one element in `Wide`.
template <class Wide, class T>
T combined(const std::vector<T>& terms, strew::reduction how) {
  using enum strew::reduction;
  auto total = static_cast<Wide>(terms[0]);
  for (std::size_t i = 1; i < terms.size(); ++i) {
    const auto term = static_cast<Wide>(terms[i]);
    if (how == min || how == max) {
      total = how == min ? std::min(total, term) : std::max(total, term);
    } else if constexpr (std::is_integral_v<Wide>) {
      const auto left = static_cast<std::uint64_t>(total);
      const auto right = static_cast<std::uint64_t>(term);
      total = static_cast<Wide>(how == mul ? left * right : left + right);
    } else {
      total = how == mul ? total * term : total + term;
    }
  }
  if (const auto count = static_cast<Wide>(terms.size()); how == mean) {
    if constexpr (std::is_integral_v<Wide>) {
      total -= (total % count + count) % count;
    }
    total /= count;
  }
  return static_cast<T>(total);
}

template <class Wide, class T>
tensor<T> scatter_reduce(tensor<T> x, const region& where, const tensor<T>& value,
                         const strew::scatter_options& options) {
  if (options.reduce == strew::reduction::assign) {
    return scatter(x, where, value);
  }
  require_value_fits(value.shape, where.shape);
  std::map<T*, std::vector<T>> terms;
  for_each_kept(where, [&](const ints& index) {
    T* element = &x[where.locate(index)];
    if (terms[element].empty() && options.include_self) {
      terms[element].push_back(*element);
    }
    terms[element].push_back(value[index]);
  });
  for (const auto& [element, own] : terms) {
    *element = combined<Wide>(own, options.reduce);
  }
  return x;
}

template <class T>
indices nonzero(const tensor<T>& x) {
  ints coordinates;
  std::int64_t count = 0;
  for_each_index(x.shape, [&](const ints& index) {
    if (x[index] != 0) {
      coordinates.insert(coordinates.end(), index.begin(), index.end());
      ++count;
    }
  });
  return {{count, std::ssize(x.shape)}, coordinates};
}

} // namespace naive
