#include <tuple>

#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("a generator is its seed, stream and position") {
  strew::generator gen{-1, 7U};
  CHECK(gen.seed() == UINT64_MAX);
  CHECK(gen.stream() == 7);
  strew::generator copy = gen;
  std::ignore = strew::bernoulli(0.5, {3, 5}, gen);
  CHECK(gen.position() == 15);
  CHECK(gen != copy);
  copy.discard(15);
  CHECK(gen == copy);
  CHECK_THROWS_AS((strew::generator{0, 1LL << 32}), std::length_error);
  CHECK_THROWS_AS((strew::generator{0, -1}), std::invalid_argument);
  CHECK_THROWS_AS(gen.discard(-1), std::invalid_argument);
}

TEST_CASE("every bit of the seed and the stream counts") {
  const auto draw = [](strew::generator gen) { return values(strew::normal(0, 1, {4}, gen)); };
  for (int bit = 0; bit < 64; ++bit) {
    CHECK(draw(strew::generator{1ULL ^ 1ULL << bit}) != draw(strew::generator{1}));
    CHECK(draw(strew::generator{1, 1ULL << bit / 2}) != draw(strew::generator{1}));
  }
}

TEST_CASE("a short tensor is a prefix of a long one, in any layout") {
  reals longer = values(strew::normal(0, 1, {16}, strew::generator{5}));
  longer.pop_back();
  CHECK(values(strew::normal(0, 1, {15}, strew::generator{5})) == longer);
  auto x = make({30, 20});
  CHECK(values(strew::log_normal_(xt::transpose(x), strew::generator{5})) ==
        values(strew::log_normal(1, 2, {20, 30}, strew::generator{5})));
}

} // namespace
} // namespace testing
