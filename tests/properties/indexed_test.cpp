#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("index_fill matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    const auto value = t.tensor<T>({});
    t.with_indices(list.count, list.length, [&](const auto& index) {
      t.check<T>(
          x, [&] { return naive::scatter(read(x), listed(shape, index, list.axis), read(value)); },
          STREW_TEST_FORMS(index_fill, index, list.axis, value));
    });
  });
}

TEST_CASE("index_copy matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    const auto value = t.tensor<T>(listed_value_shape(t, shape, list));
    t.with_indices(list.count, list.length, [&](const auto& index) {
      t.check<T>(
          x, [&] { return naive::scatter(read(x), listed(shape, index, list.axis), read(value)); },
          STREW_TEST_FORMS(index_copy, index, list.axis, value));
    });
  });
}

TEST_CASE("index_select matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    if (ints slices = shape.empty() ? ints{1} : shape;
        list.axis >= -std::ssize(slices) && list.axis < std::ssize(slices)) {
      slices[naive::wrap_axis(list.axis, slices)] = list.count;
      t.shape_if_refused = slices;
    }
    t.with_indices(list.count, list.length, [&](const auto& index) {
      t.check<T>(
          x, [&] { return naive::gather(read(x), listed(shape, index, list.axis)); },
          STREW_TEST_OUT_OF_PLACE(index_select, index, list.axis));
    });
  });
}

template <class T, class Sum>
void check_index_add(trial& t) {
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  const random_listing list(t, shape);
  const auto value = t.tensor<T>(listed_value_shape(t, shape, list));
  if (!std::is_integral_v<T>) {
    t.stop_aliasing(); // an index read as a float may be a NaN, whose payload a sum need not keep
  }
  t.with_indices(list.count, list.length, [&](const auto& index) {
    t.uses_scratch = sizeof(T) == 2;
    t.check<T>(
        x,
        [&] {
          return naive::scatter_add<Sum>(read(x), listed(shape, index, list.axis), read(value));
        },
        STREW_TEST_FORMS(index_add, index, list.axis, value));
  });
}

TEST_CASE("index_add matches the reference") {
  for_all([](trial& t) {
    switch (t.between(0, 3)) {
    case 0: return check_index_add<std::uint8_t, std::uint8_t>(t);
    case 1: return check_index_add<bfloat16, float>(t);
    case 2: return check_index_add<float, float>(t);
    default: return check_index_add<double, double>(t);
    }
  });
}

} // namespace
} // namespace testing
