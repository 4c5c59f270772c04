#pragma once

// Random arguments for the ops that write a region, and for their gradients.

#include "support/naive_indexed.hpp"
#include "support/trial.hpp"

namespace testing {

/// A value's shape for a region, which a bad argument may keep from being made.
inline ints value_shape(trial& t, const std::function<naive::region()>& region) {
  ints shape;
  is_refused([&] { shape = t.broadcastable(region().shape, true); });
  return shape;
}

inline std::int64_t length_of(const ints& shape, std::int64_t axis) {
  const std::int64_t rank = std::ssize(shape);
  return axis >= -rank && axis < rank ? shape[naive::wrap_axis(axis, shape)] : 1;
}

inline naive::range random_range(trial& t, const ints& shape, std::int64_t axis) {
  const std::int64_t length = length_of(shape, axis);
  const std::int64_t step = t.one_in(2) ? 1 : t.around(1);
  naive::range range{axis, t.around(length), t.around(length), step};
  if (t.one_in(2)) { // most of the axis, which random bounds seldom give
    range.start = step > 0 ? t.between(0, 1) : -1;
    range.stop = step > 0 ? length : INT64_MIN;
  }
  return range;
}

struct random_slices {
  random_slices(trial& t, const ints& shape) {
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (t.one_in(2)) {
        ranges.push_back(
            random_range(t, shape, t.one_in(10) ? t.index_below(std::ssize(shape)) : axis));
        axes.push_back(ranges.back().axis);
        starts.push_back(ranges.back().start.value_or(0));
        ends.push_back(ranges.back().stop.value_or(0));
        steps.push_back(ranges.back().step);
      }
    }
  }

  std::vector<naive::range> ranges;
  ints axes, starts, ends, steps;
};

struct random_diagonal {
  random_diagonal(trial& t, const ints& shape)
      : offset(t.one_in(2) ? t.between(-1, 1) : t.around(4)),
        axis1(t.index_below(std::ssize(shape))), axis2(t.index_below(std::ssize(shape))) {}

  std::int64_t offset, axis1, axis2;
};

/// An axis and a number of indices, for the index ops.
struct random_listing {
  random_listing(trial& t, const ints& shape)
      : axis(t.index_below(std::max<std::int64_t>(std::ssize(shape), 1))),
        length(length_of(shape, axis)),
        count(t.between(0, t.one_in(20) && naive::count(shape) < 8 * length
                               ? 5000
                               : std::min<std::int64_t>(length + 3, 40))) {
    extents = count == 1 && t.one_in(2) ? ints{} : ints{count};
    if (length == 0 && count > 0) { // every index is out of range
      t.stop_spoiling();
    }
  }

  std::int64_t axis, length, count;
  ints extents;
};

template <class I>
naive::indices read_indices(const strew::tensor_view<I>& index) {
  const naive::tensor<I> given = read(index);
  return {given.shape, {given.items.begin(), given.items.end()}};
}

naive::region listed(const ints& shape, const auto& index, std::int64_t axis,
                     strew::negative rule = strew::negative::wrap) {
  return naive::listed_slices(shape, read_indices(index), axis, rule);
}

inline ints listed_value_shape(trial& t, const ints& shape, const random_listing& list) {
  return value_shape(t, [&] { return naive::listed_slices(shape, {list.extents}, list.axis); });
}

/// An axis, and the shape of an index for each element.
struct random_along : random_listing {
  random_along(trial& t, const ints& shape) : random_listing(t, shape) {
    extents = shape;
    for (std::int64_t& extent : extents) {
      extent = t.one_in(3) ? 1 : extent;
    }
    if (axis >= -std::ssize(shape) && axis < std::ssize(shape)) {
      extents[naive::wrap_axis(axis, shape)] = count;
    }
    if (t.spoil()) {
      extents.push_back(1);
    }
  }
};

/// Two indices for the leading axes, which broadcast together.
struct random_pair {
  /// Kernels join two indices themselves only if both have 64 bits.
  template <class T>
  using second_type = std::conditional_t<sizeof(T) % 4 == 0, std::int64_t, std::int32_t>;

  random_pair(trial& t, const ints& shape) {
    if (shape[0] == 0 || shape[1] == 0) { // every index is out of range
      t.stop_spoiling();
    }
    const std::int64_t most = naive::count(shape) > 50 * shape[0] * shape[1] ? 4 : 60;
    const ints list = t.one_in(2) ? ints{t.between(0, most * most)}
                                  : ints{t.between(1, most), t.between(1, most)};
    first = t.broadcastable(list);
    second = t.broadcastable(list);
    if (t.one_in(6)) { // short lists that cross, as the corners of a mesh's cells do
      first = {t.between(1, most), t.between(2, 4), 1};
      second = {first[0], 1, t.between(2, 5)};
    }
  }

  ints first, second;
};

} // namespace testing
