#include "support/allocations.hpp"
#include "support/common.hpp"

namespace testing {
namespace {

/// The message of a draw that must change neither its destination nor its generator.
template <class T>
std::string refusal(const auto& draw) {
  std::vector<T> x(2, 7);
  strew::generator gen{1};
  std::string message = message_of<std::invalid_argument>([&] { draw(x, gen); });
  CHECK((x == std::vector<T>(2, 7) && gen == strew::generator{1}));
  return message;
}

TEST_CASE("a count is the same number in any type that holds it") {
  const auto drawn = [](auto type) {
    using T = decltype(type);
    strew::generator gen{1};
    return std::array{values(strew::poisson<T>(100, {99}, gen)),
                      values(strew::binomial<T>(255, 0.9, {99}, gen))};
  };
  CHECK(drawn(std::int16_t{}) == drawn(std::int64_t{}));
  CHECK(drawn(float{}) == drawn(std::int64_t{}));
  CHECK(drawn(double{}) == drawn(std::uint32_t{}));
}

TEST_CASE("certain counts are exact") {
  CHECK(values(strew::poisson(0, {50})) == reals(50, 0));
  CHECK(values(strew::binomial(0, 0.5, {50})) == reals(50, 0));
  CHECK(values(strew::binomial(ints{3, 1LL << 50}, 1)) == reals{3, 0x1p50});
  CHECK(values(strew::binomial(1LL << 50, reals{0, 1})) == reals{0, 0x1p50});
  CHECK(!std::signbit(strew::binomial<float>(-0.0, 1, {1})(0)));
}

TEST_CASE("poisson needs a rate whose greatest count the type holds") {
  const auto at = [](auto rate) {
    return [=](auto& x, auto& gen) { strew::poisson_(x, rate, gen); };
  };
  bytes fits(9);
  strew::poisson_(fits, 97); // 97 + 12 sqrt(97) + 40 is 255.2
  CHECK(refusal<std::uint8_t>(at(reals{1, 98})) == "poisson_: rate 98 may give a count of 256, but "
                                                   "the element type holds the numbers up to 255");
  CHECK(refusal<float>(at(0x1p24)).ends_with("up to 16777216"));
  for (const double rate : {-1.0, 0x1.0000000000001p50, HUGE_VAL, std::nan("")}) {
    CHECK(refusal<std::int64_t>(at(rate)).starts_with("poisson_: rate must be in [0, 2^50]"));
    CHECK(refusal<std::int64_t>(at(reals{1, rate})).starts_with("poisson_: rate must be"));
  }
}

TEST_CASE("binomial needs a whole count that the type holds") {
  const auto of = [](auto count, double p) {
    return [=](auto& x, auto& gen) { strew::binomial_(x, count, p, gen); };
  };
  CHECK(refusal<std::int8_t>(of(ints{127, 128}, 0)) ==
        "binomial_: count is 128, but the element type holds the numbers up to 127");
  CHECK(refusal<int>(of(2.5, 0.5)) == "binomial_: count must be a whole number, but is 2.5");
  CHECK(refusal<int>(of(2, 1.5)).starts_with("binomial_: p must be"));
  for (const std::int64_t count : ints{-1, (1LL << 50) + 1, INT64_MAX, INT64_MIN}) {
    CHECK(
        refusal<std::int64_t>(of(count, 0.5)).starts_with("binomial_: count must be in [0, 2^50]"));
    CHECK(
        refusal<std::int64_t>(of(ints{1, count}, 0.5)).starts_with("binomial_: count must be in"));
  }
}

TEST_CASE("a count may replace its own number of trials") {
  ints alive(3000, 500);
  const reals expected = values(strew::binomial(alive, 0.9, strew::generator{1}));
  CHECK(values(strew::binomial_(alive, alive, 0.9, strew::generator{1})) == expected);
  CHECK(count_allocations([&] { strew::binomial_(alive, 20, 0.9, strew::generator{1}); }) == 0);
}

TEST_CASE("gamma is never 0, overflows to inf, and needs parameters that its type holds") {
  CHECK(std::ranges::min(values(strew::gamma<half>(1e-3, 1, {100}))) == 0x1p-24);
  CHECK(std::ranges::min(values(strew::gamma<float>(1e-30, 1, {100}))) == 0x1p-126);
  CHECK(values(strew::gamma<float>(1e30, 1e30, {9})) == reals(9, HUGE_VAL));
  reals x(9);
  CHECK(values(strew::gamma_(x, 2, strew::generator{1})) ==
        values(strew::gamma<double>(reals(9, 2), 1, strew::generator{1})));
  for (const double bad : {0.0, -1.0, 1e-60, 1e60, std::nan("")}) {
    CHECK(refusal<float>([&](auto& y, auto& gen) {
            strew::gamma_(y, bad, gen);
          }).starts_with("gamma_: concentration "));
    CHECK(refusal<float>([&](auto& y, auto& gen) {
            strew::gamma_(y, 1, reals{1, bad}, gen);
          }).starts_with("gamma_: scale must be"));
  }
}

TEST_CASE("randint's bounds in tensors compare by value") {
  using naturals = std::vector<std::uint64_t>;
  const auto between = [](auto low, auto high) {
    return [=](auto& x, auto& gen) { strew::randint_(x, low, high, gen); };
  };
  CHECK(values(strew::randint(ints{-3, 5}, ints{-2, 6}, {2, 2})) == reals{-3, 5, -3, 5});
  CHECK(strew::randint(INT64_MAX, naturals{1ULL << 63}, {1})(0) == INT64_MAX);
  CHECK(strew::randint<std::uint8_t>(bytes{255}, 256, {1})(0) == 255);
  CHECK(refusal<std::uint8_t>(between(ints{0, -1}, 5U)) ==
        "randint_: [-1, 5) must hold some numbers, fewer than 2^64, and all in the element type's "
        "range, 0 to 255");
  CHECK(refusal<int>(between(0, ints{4, 0})).starts_with("randint_: [0, 0)"));
  CHECK(refusal<std::int64_t>(between(naturals{0, UINT64_MAX}, 5))
            .starts_with("randint_: [18446744073709551615, 5)"));
  CHECK(refusal<std::uint64_t>(between(0, ints{1, -1})).starts_with("randint_: [0, -1)"));
}

TEST_CASE("beta and Dirichlet refuse bad concentrations, and give exact results for 0") {
  CHECK(refusal<float>([](auto& x, auto& gen) { strew::beta_(x, 1, reals{1, 0}, gen); }) ==
        "beta_: b must be finite and above 0, but holds 0");
  const auto of = [](auto concentration) {
    return
        [=](auto& x, auto& gen) { strew::dirichlet_(strew::unsqueeze(x, 1), concentration, gen); };
  };
  CHECK(refusal<float>(of(make({2, 1}, {1, 0}))) ==
        "dirichlet_: row 1 has no concentration above 0");
  CHECK(refusal<double>(of(0)) == "dirichlet_: row 0 has no concentration above 0");
  CHECK(refusal<float>(of(-1)) ==
        "dirichlet_: concentration must be finite and at least 0, but is -1");
  CHECK(values(strew::dirichlet(ints{0, 3, 0})) == reals{0, 1, 0});
  CHECK(values(strew::dirichlet(1e-30, {2, 1})) == reals{1, 1});
  static_assert(std::is_same_v<decltype(strew::dirichlet(reals{1}))::value_type, double>);
}

} // namespace
} // namespace testing
