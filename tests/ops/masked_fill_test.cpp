#include "support/trial.hpp"

namespace testing {
namespace {

TEST_CASE("masked_fill broadcasts its mask") {
  auto x = make({2, 3});
  CHECK(values(strew::masked_fill_(x, bytes{1, 0, 1}, 7)) == reals{7, 0, 7, 7, 0, 7});
}

TEST_CASE("masked_fill refuses a broadcast destination") {
  auto x = make({1});
  CHECK_THROWS_AS(strew::masked_fill_(strew::broadcast_to(x, {3}), bytes{0, 1, 0}, 1),
                  std::invalid_argument);
  CHECK(x(0) == 0);
}

TEST_CASE("masked_fill matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(t.how != form::in_place && t.one_in(4) ? t.broadcastable(shape) : shape);
    const auto value = t.tensor<T>(t.one_in(2) ? ints{} : t.broadcastable(shape, true));
    const auto mask = t.mask(t.broadcastable(shape));
    t.check<T>(
        x, [&] { return naive::masked_fill(read(x), read(mask), read(value)); },
        STREW_TEST_FORMS(masked_fill, mask, value));
  });
}

} // namespace
} // namespace testing
