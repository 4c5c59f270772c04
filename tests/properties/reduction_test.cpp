#include "support/regions.hpp"

namespace testing {
namespace {

/// Calls `property(t, T, Wide)`, where `T` is combined in `Wide`.
void for_all_numbers(const auto& property) {
  for_all([&](trial& t) {
    switch (t.between(0, 2)) {
    case 0: return property(t, std::int8_t{}, std::int64_t{});
    case 1: return property(t, bfloat16{}, float{});
    default: return property(t, double{}, double{});
    }
  });
}

/// The value of a reduction. Call it just before the indices are made.
template <class T>
strew::tensor_view<T> terms_of(trial& t, const ints& shape) {
  const auto value = t.tensor<T>(shape);
  if (!std::is_integral_v<T>) {
    t.stop_aliasing(); // an index read as a float may be a NaN, whose payload a sum need not keep
  }
  return value;
}

TEST_CASE("index_add matches the reference") {
  const gate_watch watch;
  for_all_numbers([]<class T, class Wide>(trial& t, T, Wide) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    const auto value = terms_of<T>(t, listed_value_shape(t, shape, list));
    const strew::index_options options{t.options(false).negative};
    t.uses_scratch = sizeof(T) == 2;
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      t.check<T>(
          x,
          [&] {
            return naive::scatter_reduce<Wide>(read(x), listed(shape, index, list.axis, t.negative),
                                               read(value), {strew::reduction::add});
          },
          STREW_TEST_FORMS(index_add, index, list.axis, value, options));
    });
  });
}

TEST_CASE("index_reduce matches the reference") {
  for_all_numbers([]<class T, class Wide>(trial& t, T, Wide) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    const auto value = terms_of<T>(t, listed_value_shape(t, shape, list));
    const strew::scatter_options options = t.options(true);
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      t.check<T>(
          x,
          [&] {
            return naive::scatter_reduce<Wide>(read(x), listed(shape, index, list.axis, t.negative),
                                               read(value), options);
          },
          STREW_TEST_FORMS(index_reduce, index, list.axis, value, options));
    });
  });
}

TEST_CASE("put_along_axis matches the reference") {
  const gate_watch watch;
  for_all_numbers([]<class T, class Wide>(trial& t, T, Wide) {
    const ints shape = t.shape(1);
    const auto x = t.x<T>(shape);
    const random_along along(t, shape);
    const auto value =
        terms_of<T>(t, value_shape(t, [&] {
                      return naive::along_axis(shape, {along.extents}, along.axis, false);
                    }));
    const strew::scatter_options options = t.options(true);
    t.with_indices(along.extents, along.length, [&](const auto& index) {
      t.check<T>(
          x,
          [&] {
            return naive::scatter_reduce<Wide>(
                read(x),
                naive::along_axis(shape, read_indices(index), along.axis, false, t.negative),
                read(value), options);
          },
          STREW_TEST_FORMS(put_along_axis, index, value, along.axis, options));
    });
  });
}

TEST_CASE("index_put matches the reference") {
  const gate_watch watch;
  const auto property = []<class T, class Wide>(trial& t, T, Wide) {
    const ints shape = t.shape(2);
    const auto x = t.x<T>(shape);
    const random_pair pair(t, shape);
    const auto value = terms_of<T>(
        t, value_shape(t, [&] { return naive::indexed(shape, 0, {{pair.first}, {pair.second}}); }));
    const strew::scatter_options options = t.options(true);
    const auto rows = t.indices<std::int64_t>(pair.first, shape[0]);
    t.stop_aliasing();
    const auto columns = t.indices<std::int32_t>(pair.second, shape[1]);
    t.check<T>(
        x,
        [&] {
          return naive::scatter_reduce<Wide>(
              read(x),
              naive::indexed(shape, 0, {read_indices(rows), read_indices(columns)}, t.negative),
              read(value), options);
        },
        STREW_TEST_FORMS(index_put, strew::at(placed(rows), placed(columns)), value, options));
  };
  for_all_numbers(property);
  // Doubles need no wider tally, so more of these pass the gate.
  for_all([&](trial& t) { property(t, double{}, double{}); });
}

} // namespace
} // namespace testing
