#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("slice_scatter matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_slices s(t, shape);
    const auto value = t.tensor<T>(value_shape(t, [&] { return naive::slices(shape, s.ranges); }));
    t.check<T>(
        x,
        [&] {
          return naive::scatter(read(x), naive::slices(shape, s.ranges, shape_of(value)),
                                read(value));
        },
        STREW_TEST_FORMS(slice_scatter, value, s.axes, s.starts, s.ends, s.steps));
  });
}

TEST_CASE("copy_ and fill_ match the reference") {
  for_all(
      [](trial& t) {
        t.how = form::in_place;
        const ints shape = t.shape();
        const auto x = t.x<float>(shape);
        const bool fills = t.one_in(4);
        const auto value = t.tensor<float>(fills ? ints{} : t.broadcastable(shape, true));
        const naive::tensor<float> given = read(value);
        t.check<float>(x, [&] { return naive::scatter(read(x), naive::slices(shape, {}), given); },
                       {[&](const auto& self) {
                         fills ? strew::fill_(self, given.items[0])
                               : strew::copy_(self, placed(value));
                       }});
      },
      2);
}

TEST_CASE("slice_scatter on one axis matches the reference") {
  for_all([](trial& t) {
    const ints shape = t.shape(1);
    const auto x = t.x<float>(shape);
    naive::range range = random_range(t, shape, t.index_below(std::ssize(shape)));
    strew::slice_spec spec{range.axis, range.start.value_or(0), range.stop.value_or(0), range.step};
    if (t.one_in(3)) {
      range.start.reset();
      spec.start = {};
    }
    if (t.one_in(3)) {
      range.stop.reset();
      spec.stop = {};
    }
    const auto value =
        t.tensor<float>(value_shape(t, [&] { return naive::slices(shape, {range}); }));
    t.check<float>(
        x,
        [&] {
          return naive::scatter(read(x), naive::slices(shape, {range}, shape_of(value)),
                                read(value));
        },
        STREW_TEST_FORMS(slice_scatter, value, spec));
  });
}

TEST_CASE("select_scatter matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const std::int64_t axis = t.index_below(std::ssize(shape));
    const std::int64_t index = t.index_below(length_of(shape, axis));
    const auto region = [&] { return naive::one_slice(shape, axis, index); };
    const auto value = t.tensor<T>(value_shape(t, region));
    t.check<T>(
        x, [&] { return naive::scatter(read(x), region(), read(value)); },
        STREW_TEST_FORMS(select_scatter, value, axis, index));
  });
}

TEST_CASE("diagonal_scatter matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape(t.spoil() ? 0 : 2);
    const auto x = t.x<T>(shape);
    const random_diagonal d(t, shape);
    const auto region = [&] { return naive::diagonal(shape, d.offset, d.axis1, d.axis2); };
    const auto y = t.tensor<T>(value_shape(t, region));
    t.check<T>(
        x, [&] { return naive::scatter(read(x), region(), read(y)); },
        STREW_TEST_FORMS(diagonal_scatter, y, d.offset, d.axis1, d.axis2));
  });
}

} // namespace
} // namespace testing
