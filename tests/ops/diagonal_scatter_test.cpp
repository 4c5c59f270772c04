#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("diagonal_scatter puts a positive offset above the main diagonal") {
  CHECK(values(strew::diagonal_scatter(make({2, 3}), make({2}, {1, 2}), 1)) ==
        reals{0, 1, 0, 0, 0, 2});
  CHECK(values(strew::diagonal_scatter(make({2, 3}), 5, -1)) == reals{0, 0, 0, 5, 0, 0});
}

TEST_CASE("diagonal_scatter past the edge writes nothing") {
  for (const std::int64_t offset : ints{5, -5, INT64_MAX, INT64_MIN}) {
    CHECK(values(strew::diagonal_scatter(make({2, 3}), 1, offset)) == reals(6, 0));
  }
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
