#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE_TEMPLATE("Bernoulli is the same for every element type and kind of p", T, std::int16_t,
                   half, float, std::int64_t, long double) {
  const reals expected = values(strew::bernoulli(0.3F, {3000}, strew::generator{4}));
  CHECK(values(strew::bernoulli<T>(0.3F, {3000}, strew::generator{4})) == expected);
  CHECK(values(strew::bernoulli<T>(std::vector(3000, 0.3F), strew::generator{4})) == expected);
}

TEST_CASE("raising p never turns a 1 into a 0") {
  reals before(4096, 0);
  for (int step = 0; step <= 1000; ++step) {
    const reals after = values(strew::bernoulli(step / 1000.0, {4096}, strew::generator{4}));
    REQUIRE(std::ranges::equal(before, after, std::less_equal()));
    before = after;
  }
  CHECK(before == reals(4096, 1));
}

TEST_CASE("p is 0.5 by default") {
  bytes x(99);
  CHECK(values(strew::bernoulli_(x, strew::generator{1})) ==
        values(strew::bernoulli(0.5, {99}, strew::generator{1})));
}

} // namespace
} // namespace testing
