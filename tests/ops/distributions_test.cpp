#include <tuple>

#include "support/allocations.hpp"
#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("randint gives the same number in any type that holds the range") {
  const auto drawn = [](auto type, auto low, auto high) {
    return values(strew::randint<decltype(type)>(low, high, {100}, strew::generator{1}));
  };
  CHECK(drawn(std::int8_t{}, -128, 128) == drawn(std::int64_t{}, -128, 128));
  CHECK(drawn(std::uint32_t{}, 0, 1LL << 32) == drawn(std::int64_t{}, 0U, 1ULL << 32));
  CHECK(drawn(bool{}, 0, 2) == drawn(std::uint16_t{}, 0, 2));
  CHECK(drawn(std::uint64_t{}, UINT64_MAX - 1, UINT64_MAX) == reals(100, 0x1p64));
  CHECK_THROWS_WITH_AS(drawn(std::uint8_t{}, 0, 257),
                       "randint: [0, 257) must hold some numbers, fewer than 2^64, and all in the "
                       "element type's range, 0 to 255",
                       std::invalid_argument);
  CHECK_THROWS_AS(drawn(std::uint8_t{}, -1, 5U), std::invalid_argument);
  CHECK_THROWS_AS(drawn(int{}, 3, 3), std::invalid_argument);
  CHECK_THROWS_AS(drawn(std::uint64_t{}, 0U, 0U), std::invalid_argument);
  CHECK_THROWS_AS(drawn(std::int64_t{}, INT64_MIN, 1ULL << 63), std::invalid_argument);
}

TEST_CASE("an exponential is never 0") {
  CHECK(std::ranges::min(values(strew::exponential<half>(1e9, {100}))) == 0x1p-24);
  CHECK(std::ranges::min(values(strew::exponential<bfloat16>(3e38, {100}))) == 0x1p-126);
  CHECK_THROWS_AS(strew::exponential(0, {1}), std::invalid_argument);
}

TEST_CASE("uniform takes tensor bounds") {
  const auto x = strew::uniform(reals{0, 10}, std::vector{1.0F, 20.0F}, {50, 2});
  CHECK(xt::all(x >= make({2}, {0, 10}) && x < make({2}, {1, 20})));
  CHECK_THROWS_WITH_AS(strew::uniform(reals{0, 10}, std::vector{1.0F, 0.1F}),
                       "uniform: low and high must be finite and in order, but are 10 and 0.1",
                       std::invalid_argument);
}

TEST_CASE("a truncated normal stays within any bounds") {
  const auto extremes = [](auto type, double mean, double std, double low, double high) {
    const reals drawn = values(
        strew::truncated_normal<decltype(type)>(mean, std, low, high, {5000}, strew::generator{1}));
    return std::pair(std::ranges::min(drawn), std::ranges::max(drawn));
  };
  CHECK(extremes(float{}, 0, 1, 1, 1 + 0x1p-23) == std::pair(1.0, 1 + 0x1p-23));
  CHECK(extremes(float{}, 0, 1, 0.5, 0.5) == std::pair(0.5, 0.5));
  CHECK(extremes(bfloat16{}, 0, 1, 1.001, 1.1) == std::pair(1.0078125, 1.09375));
  CHECK(extremes(bfloat16{}, 0, 0.01, -1, 1).second < 0.06);
  CHECK(extremes(double{}, -1e308, 1e-300, 1e308, HUGE_VAL) == std::pair(1e308, 1e308));
  CHECK(extremes(half{}, 0, 1e30, -HUGE_VAL, HUGE_VAL) == std::pair(-65504.0, 65504.0));
  CHECK(extremes(float{}, 0, 3e38, -HUGE_VAL, HUGE_VAL).second < HUGE_VAL);
  CHECK_THROWS_WITH_AS(
      extremes(bfloat16{}, 0, 1, 1.001, 1.002),
      "truncated_normal: [1.001, 1.002] holds no finite value of the 16-bit element type",
      std::invalid_argument);
  for (const auto& [mean, std, low, high] : {std::array{0.0, 1.0, 2.0, 1.0},
                                             {0, 1, std::nan(""), 1},
                                             {0, 1, HUGE_VAL, HUGE_VAL},
                                             {0, 0, -1, 1},
                                             {0, 1e-60, -1, 1},
                                             {1e60, 1, -1, 1}}) {
    CHECK_THROWS_AS(extremes(float{}, mean, std, low, high), std::invalid_argument);
  }
}

TEST_CASE("dropout zeroes where bernoulli draws 1, in each form") {
  const strew::generator start{7};
  auto x = strew::normal<float>(0, 1, {3, 400});
  x(0, 0) = x(0, 1) = x(0, 2) = x(0, 3) = -HUGE_VALF;
  const auto coins = strew::bernoulli(0.5, x.shape(), strew::generator(start));
  const xt::xarray<float> expected = xt::where(coins, 0.0F, x * 2);
  auto out = make({400, 3});
  strew::dropout(strew::into(xt::transpose(out)), x, 0.5, strew::generator(start));
  CHECK(xt::transpose(out) == expected);
  CHECK(strew::dropout(x + 0, 0.5F, strew::generator(start)) == expected);
  CHECK(strew::dropout(x, 0) == x);
  CHECK(count_allocations([&] { strew::dropout_(x, 0.5, strew::generator(start)); }) == 0);
  CHECK(x == expected);
  CHECK(std::ranges::all_of(strew::dropout(x, 1),
                            [](float item) { return std::bit_cast<std::uint32_t>(item) == 0; }));
  CHECK(std::isnan(strew::dropout(std::array{bfloat16(NAN)}, 0)(0)));
}

TEST_CASE("multinomial refuses what it cannot draw, and changes nothing") {
  strew::generator gen{1};
  ints out(3, -1);
  const auto message = [&](const reals& weights, bool replacement) {
    return message_of<std::invalid_argument>(
        [&] { strew::multinomial(strew::into(out), weights, 3, replacement, gen); });
  };
  CHECK(message({3, 0, 0, 1}, false) == "multinomial: row 0 has 2 weights above 0, but needs 3");
  CHECK(message({0, -0.0}, true) == "multinomial: row 0 has 0 weights above 0, but needs 1");
  CHECK(message({1, 1}, false) == "multinomial: cannot draw 3 of 2 categories without replacement");
  CHECK(message({1, HUGE_VAL}, true) ==
        "multinomial: weights must be finite and at least 0, but holds inf");
  CHECK((out == ints(3, -1) && gen == strew::generator{1}));
}

TEST_CASE("multinomial takes weights at both ends of their range") {
  const double most = std::numeric_limits<double>::max();
  reals weights(300, most);
  weights[7] = weights[299] = 5e-324;
  const reals drawn = values(strew::multinomial(weights, 300, false));
  CHECK(std::set(drawn.begin(), drawn.end()).size() == 300);
  CHECK(drawn[298] + drawn[299] == 306);
}

TEST_CASE("randperm needs rank 1, and a type that holds the numbers") {
  strew::generator gen{3};
  bytes memory(512);
  const reals drawn = values(strew::randperm_(strew::slice(memory, {.step = -2}), gen));
  CHECK(gen.position() == 256);
  CHECK(drawn == values(strew::randperm<float>(256, strew::generator{3})));
  CHECK(std::set(drawn.begin(), drawn.end()).size() == 256);
  CHECK_THROWS_WITH_AS(
      strew::randperm_(memory),
      "randperm_: the element type holds the numbers up to 255, but x has 512 elements",
      std::invalid_argument);
  CHECK_THROWS_AS(strew::randperm_(strew::reshape(memory, {2, -1})), std::invalid_argument);
  CHECK(strew::randperm(0).size() == 0);
}

TEST_CASE("a shard must lie within its tensor") {
  strew::generator gen{1};
  auto x = make({2, 3});
  CHECK_THROWS_WITH_AS(
      strew::normal_(x, strew::shard(gen, {4, 4}, {1, 2})),
      "normal_: a shard of shape (2, 3) at (1, 2) does not lie within the global shape (4, 4)",
      std::invalid_argument);
  CHECK_THROWS_AS(strew::normal_(x, strew::shard(gen, {4, 4}, {-1, 0})), std::invalid_argument);
  CHECK_THROWS_AS(strew::normal_(x, strew::shard(gen, {16}, {0})), std::invalid_argument);
  CHECK_THROWS_AS(strew::shard(gen, {4, 4}, {0}), std::invalid_argument);
  CHECK_THROWS_AS(strew::shard(gen, {1LL << 32, 1LL << 32}, {0, 0}), std::length_error);
  CHECK((values(x) == reals(6, 0) && gen == strew::generator{1}));
  std::ignore = strew::normal(0, 1, {0, 3}, strew::shard(gen, {4, 4}, {4, 0}));
  CHECK(gen.position() == 16);
}

TEST_CASE("a Dirichlet concentration of -0 is one of 0") {
  CHECK(values(strew::dirichlet(reals{-0.0, 1e-300, -0.0})) == reals{0, 1, 0});
  CHECK_THROWS_AS(strew::dirichlet(reals{-0.0, 0}), std::invalid_argument);
}

} // namespace
} // namespace testing
