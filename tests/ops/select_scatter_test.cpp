#include "support/regions.hpp"

namespace testing {
namespace {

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

} // namespace
} // namespace testing
