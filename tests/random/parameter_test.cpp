#include "support/common.hpp"

namespace testing {
namespace {

// These tests also run under -ffast-math, so the special values are made where it cannot see them.
template <class Real>
Real special_value(const char* text) {
  return static_cast<Real>(std::strtod(text, nullptr));
}

TEST_CASE("a bad scalar parameter is named, and changes nothing") {
  auto x = make({3});
  strew::generator gen{1};
  CHECK_THROWS_WITH_AS(strew::bernoulli_(x, 1.5, gen),
                       "bernoulli_: p must be in [0, 1], but is 1.5", std::invalid_argument);
  CHECK_THROWS_WITH(strew::log_normal_(x, 0, -1, gen),
                    "log_normal_: std must be finite and above 0, but is -1");
  CHECK_THROWS_AS(strew::log_normal_(x, 0, 0, gen), std::invalid_argument);
  CHECK_THROWS_AS(strew::log_normal_(x, 0, 1e-60, gen), std::invalid_argument); // 0 as a float
  CHECK_THROWS_AS(strew::normal_(x, 1e60, 1, gen), std::invalid_argument);
  CHECK_THROWS_AS(strew::uniform_(x, 2, 1, gen), std::invalid_argument);
  for (const char* text : {"nan", "-nan", "inf", "-inf"}) {
    const auto bad = special_value<double>(text);
    CHECK_THROWS_AS(strew::bernoulli_(x, bad, gen), std::invalid_argument);
    CHECK_THROWS_AS(strew::log_normal_(x, bad, 1, gen), std::invalid_argument);
    CHECK_THROWS_AS(strew::normal_(x, 0, bad, gen), std::invalid_argument);
    CHECK_THROWS_AS(strew::uniform_(x, 0, bad, gen), std::invalid_argument);
    CHECK_THROWS_AS(strew::uniform_(x, bad, 0, gen), std::invalid_argument);
    CHECK_THROWS_AS(strew::index_fill(make<int>({1}), {0}, 0, bad), std::invalid_argument);
  }
  CHECK(values(x) == reals(3, 0));
  CHECK(gen == strew::generator{1});
}

TEST_CASE_TEMPLATE("one bad element is found anywhere in a tensor parameter", P, float, double,
                   bfloat16) {
  std::vector<float> x(40);
  for (std::size_t at = 0; at < x.size(); ++at) {
    for (const char* text : {"nan", "inf", "-1e-30"}) {
      std::vector<P> parameter(x.size(), static_cast<P>(0.5F));
      parameter[at] = static_cast<P>(special_value<float>(text));
      CHECK_THROWS_AS(strew::bernoulli_(x, parameter), std::invalid_argument);
      CHECK_THROWS_AS(strew::log_normal_(x, 0, parameter), std::invalid_argument);
    }
  }
  CHECK(values(x) == reals(40, 0));
}

TEST_CASE_TEMPLATE("bounds in a tensor are rounded and refused as scalars are", T, half, bfloat16,
                   float, double) {
  std::vector<double> edges;
  for (const char* text :
       {"0", "0x1p-150", "0x1p-133", "0x1p-24", "0x1p-14", "0.1", "1", "1.001", "65504", "65520",
        "0x1.FEp127", "0x1.FFFFFFp127", "1e300", "inf", "nan"}) {
    edges.push_back(special_value<double>(text));
    edges.push_back(special_value<double>(("-" + std::string(text)).c_str()));
  }
  // With each type's next value after 1, an interval holds only its lower end.
  for (const double next : {0x1.02p0, 0x1.004p0, 0x1.000002p0, 0x1.0000000000001p0}) {
    edges.insert(edges.end(), {next, -next});
  }
  const auto outcome = [](const auto& draw) {
    std::vector<T> x(11);
    const strew::error_scope errors;
    draw(x);
    const auto* bytes = reinterpret_cast<const char*>(x.data());
    return std::string(errors.message()) + std::string(bytes, x.size() * sizeof(T));
  };
  const strew::generator gen{5};
  for (const double low : edges) {
    for (const double high : edges) {
      CAPTURE(low);
      CAPTURE(high);
      const std::vector lows(11, low);
      const std::vector highs(11, high);
      CHECK(outcome([&](auto& x) { strew::uniform_(x, lows, highs, strew::generator(gen)); }) ==
            outcome([&](auto& x) { strew::uniform_(x, low, high, strew::generator(gen)); }));
      CHECK(outcome([&](auto& x) {
              strew::truncated_normal_(x, 0.5, 2, lows, highs, strew::generator(gen));
            }) == outcome([&](auto& x) {
              strew::truncated_normal_(x, 0.5, 2, low, high, strew::generator(gen));
            }));
    }
  }
}

TEST_CASE("a long double that is not finite is seen to be so") {
  std::array<float, 1> x{};
  strew::index_fill_(x, {0}, 0, std::strtold("-inf", nullptr));
  CHECK(std::bit_cast<std::uint32_t>(x) == 0xFF800000);
  CHECK_THROWS_AS(strew::index_fill_(x, {0}, 0, std::strtold("1e309", nullptr)),
                  std::invalid_argument);
  CHECK_THROWS_AS(strew::index_fill(make<int>({1}), {0}, 0, std::strtold("nan", nullptr)),
                  std::invalid_argument);
}

TEST_CASE("the ends of a parameter's range are allowed") {
  CHECK(values(strew::bernoulli(std::vector{0.0F, -0.0F, 1.0F})) == reals{0, 0, 1});
  CHECK(values(strew::normal(3, 0, {2})) == reals{3, 3});
  CHECK(shape_of(strew::log_normal(make({2, 1}), make({3}, {1, 1, 1}))) == ints{2, 3});
  CHECK(shape_of(strew::bernoulli(0.5, {})).empty());
}

} // namespace
} // namespace testing
