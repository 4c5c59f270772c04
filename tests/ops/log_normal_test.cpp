#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE_TEMPLATE("log_normal is the exponential of normal", T, float, double) {
  const auto z = strew::normal<T>(-1, 2, {999}, strew::generator{3});
  const auto x = strew::log_normal<T>(-1, 2, {999}, strew::generator{3});
  CHECK(std::ranges::equal(x, z, [](T found, T exponent) {
    return std::abs(found / std::exp(exponent) - 1) <= 3 * std::numeric_limits<T>::epsilon();
  }));
}

TEST_CASE_TEMPLATE("a 16-bit sample is the float one, rounded once", T, half, bfloat16) {
  // Wide enough to reach half's subnormals and its infinity.
  const auto wide = strew::log_normal<float>(0, 8, {9999}, strew::generator{3});
  const auto narrow = strew::log_normal<T>(0, 8, {9999}, strew::generator{3});
  CHECK(std::ranges::equal(narrow, wide, [](T found, float exact) {
    return static_cast<float>(found) == static_cast<float>(T(exact));
  }));
}

TEST_CASE("log_normal overflows to inf and underflows to 0") {
  CHECK(values(strew::log_normal(std::vector{100.0F, -88.0F}, 1e-3)) == reals{HUGE_VAL, 0});
}

TEST_CASE("the defaults are mean 1 and std 2 for log_normal, and 0 and 1 for normal") {
  std::vector<float> x(9);
  strew::seed(1);
  CHECK(values(strew::log_normal_(x)) == values(strew::log_normal(1, 2, {9}, strew::generator{1})));
  strew::seed(1);
  CHECK(values(strew::normal_(x)) == values(strew::normal(0, 1, {9}, strew::generator{1})));
  CHECK(values(strew::normal_(x, strew::generator{1})) ==
        values(strew::normal(0, 1, {9}, strew::generator{1})));
}

} // namespace
} // namespace testing
