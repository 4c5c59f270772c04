#pragma once

// Random arguments for the ops that write a region, and for their gradients.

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
    if (length == 0 && count > 0) { // every index is out of range
      t.stop_spoiling();
    }
  }

  std::int64_t axis, length, count;
};

template <class I>
naive::region listed(const ints& shape, const strew::tensor_view<I>& index, std::int64_t axis) {
  const std::vector<I> list = read(index).items;
  return naive::listed_slices(shape, {list.begin(), list.end()}, axis);
}

inline ints listed_value_shape(trial& t, const ints& shape, const random_listing& list) {
  return value_shape(t, [&] {
    return naive::listed_slices(shape, ints(static_cast<std::size_t>(list.count), 0), list.axis);
  });
}

} // namespace testing
