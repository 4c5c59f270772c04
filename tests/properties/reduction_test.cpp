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
  const auto property = []<class T, class Wide>(trial& t, T, Wide) {
    const ints shape = t.shape(2);
    const auto x = t.x<T>(shape);
    const random_pair pair(t, shape);
    const auto value = terms_of<T>(
        t, value_shape(t, [&] { return naive::indexed(shape, 0, {{pair.first}, {pair.second}}); }));
    t.negative_by_op = strew::negative::wrap;
    const strew::scatter_options options = t.options(true);
    const auto rows = t.indices<std::int64_t>(pair.first, shape[0]);
    t.stop_aliasing();
    const auto columns = t.indices<random_pair::second_type<T>>(pair.second, shape[1]);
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

/// Bytes that another library takes for bools.
device_view<bool> as_bools(shared_vector<std::uint8_t>& memory) {
  return placed(strew::borrow(reinterpret_cast<bool*>(memory.data()), {memory.size()}));
}

TEST_CASE("any byte but 0 is a true bool, and a reduction writes 0 or 1") {
  using enum strew::reduction;
  for (const std::size_t size : {4U, 400U}) {
    for (const strew::reduction how : {add, mul, min, max}) {
      for (const bool include_self : {true, false}) {
        shared_vector<std::uint8_t> x(size);
        shared_vector<std::uint8_t> terms(size);
        reals expected(size);
        for (std::size_t i = 0; i < size; ++i) {
          x[i] = std::array<std::uint8_t, 4>{1, 128, 0, 255}[i % 4];
          terms[i] = std::array<std::uint8_t, 4>{2, 128, 6, 0}[i % 4];
          const int ones = (x[i] != 0 ? 1 : 0) + (terms[i] != 0 ? 1 : 0);
          const bool both = ones >= (how == add || how == max ? 1 : 2);
          expected[i] = static_cast<std::uint8_t>(include_self ? both : terms[i] != 0);
        }
        strew::index_reduce_(strew::unsqueeze(as_bools(x), 0), {0}, 0, as_bools(terms),
                             {how, include_self});
        settle();
        CHECK(values(x) == expected);
      }
    }
    shared_vector<std::uint8_t> x(size);
    std::ranges::copy(std::array<std::uint8_t, 4>{0, 1, 128, 255}, x.end() - 4);
    const auto last = std::ssize(x) - 1;
    CHECK(read_result(strew::argtopk(as_bools(x), 4)).items == ints{last - 2, last - 1, last, 0});
    CHECK(read_result(strew::argtopk(as_bools(x), size, 0, strew::smallest)).items.back() == last);
  }
}

TEST_CASE("a mean of 64-bit integers does not overflow") {
  const auto mean_of = []<class T>(std::initializer_list<T> given) {
    shared_vector<T> terms(given);
    shared_vector<T> x(1);
    strew::index_reduce_(placed(strew::borrow(x)), std::vector<int>(terms.size()), 0,
                         placed(strew::borrow(terms)), {strew::reduction::mean, false});
    settle();
    return x[0];
  };
  CHECK(mean_of({INT64_MAX, INT64_MAX, INT64_MAX - 4}) == INT64_MAX - 2);
  CHECK(mean_of({INT64_MIN, INT64_MIN + 1, INT64_MIN + 4}) == INT64_MIN + 1);
  CHECK(mean_of({INT64_MIN, INT64_MAX}) == -1);
  CHECK(mean_of({UINT64_MAX, UINT64_MAX, UINT64_MAX, std::uint64_t{3}}) == std::uint64_t{3} << 62);
}

} // namespace
} // namespace testing
