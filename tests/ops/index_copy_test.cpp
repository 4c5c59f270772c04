#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("index_copy refuses a value of the right size but the wrong shape") {
  auto x = make({2, 2, 3});
  CHECK(message_of<std::invalid_argument>([&] {
          strew::index_copy_(x, {1}, 0, make({1, 3, 2}));
        }) == "index_copy_: value (1, 3, 2) does not broadcast to (1, 2, 3)");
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

} // namespace
} // namespace testing
