#include "support/common.hpp"

namespace testing {
namespace {

template <class T>
std::pair<double, double> extremes(double low, double high) {
  const reals drawn = values(strew::uniform<T>(low, high, {20000}, strew::generator{2}));
  return {std::ranges::min(drawn), std::ranges::max(drawn)};
}

TEST_CASE("uniform stays in [low, high) after rounding") {
  CHECK(extremes<bfloat16>(1.001, 1.1) == std::pair(1.0078125, 1.09375));
  CHECK(extremes<bfloat16>(-1.1, -1) == std::pair(-1.09375, -1.0078125));
  CHECK(extremes<half>(0, 1).second == 1 - 0x1p-11);
  CHECK(extremes<half>(-0x1p-23, 0) == std::pair(-0x1p-23, -0x1p-24));
  CHECK(extremes<float>(1, 1 + 0x1p-22) == std::pair(1.0, 1 + 0x1p-23));
  CHECK(extremes<double>(1, 1 + 0x1p-52) == std::pair(1.0, 1.0));
  CHECK(extremes<float>(0.5, 0.5) == std::pair(0.5, 0.5));
}

TEST_CASE("uniform refuses an interval without a value") {
  CHECK_THROWS_WITH_AS(extremes<bfloat16>(1.001, 1.002),
                       "uniform: [1.001, 1.002) holds no value of the 16-bit element type",
                       std::invalid_argument);
  CHECK_THROWS_AS(extremes<half>(1e5, 1e6), std::invalid_argument);
  CHECK_THROWS_AS(extremes<half>(-1e6, -65504), std::invalid_argument);
}

TEST_CASE("uniform takes any span") {
  const auto spans = [](std::pair<double, double> found, double limit) {
    return found.first >= -limit && found.first < -0.99 * limit && found.second > 0.99 * limit &&
           found.second <= limit;
  };
  CHECK(spans(extremes<float>(-3e38, 3e38), 3e38));
  CHECK(spans(extremes<double>(-1.7e308, 1.7e308), 1.7e308));
  CHECK(spans(extremes<half>(-1e9, 1e9), 65504));
}

} // namespace
} // namespace testing
