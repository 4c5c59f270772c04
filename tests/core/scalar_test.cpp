#include "support/common.hpp"

namespace testing {
namespace {

template <class T>
T converted(const auto& value) {
  std::array<T, 1> x{};
  strew::index_fill_(x, {0}, 0, value);
  return x[0];
}

TEST_CASE("a scalar out of range throws") {
  CHECK_THROWS_WITH_AS(converted<std::uint8_t>(300),
                       "index_fill_: value 300 is outside the element type's range, 0 to 255",
                       std::invalid_argument);
  CHECK_THROWS_AS(converted<std::uint8_t>(-1), std::invalid_argument);
  CHECK_THROWS_AS(converted<std::int64_t>(UINT64_MAX), std::invalid_argument);
  CHECK_THROWS_AS(converted<std::int64_t>(0x1p63), std::invalid_argument);
  CHECK_THROWS_AS(converted<int>(NAN), std::invalid_argument);
  CHECK_THROWS_AS(converted<int>(INFINITY), std::invalid_argument);
  CHECK_THROWS_AS(converted<half>(-1e9), std::invalid_argument);
  CHECK_THROWS_AS(converted<half>(65520), std::invalid_argument);
  CHECK_THROWS_AS(converted<float>(1e39), std::invalid_argument);
  CHECK_THROWS_AS(converted<std::complex<float>>(std::complex<double>(0, 1e39)),
                  std::invalid_argument);
}

TEST_CASE("a scalar in range converts") {
  CHECK(converted<int>(-2.0) == -2);
  CHECK(converted<std::uint8_t>(-0.0) == 0);
  CHECK(converted<std::uint8_t>(255.0F) == 255);
  CHECK(converted<std::int64_t>(-0x1p63) == INT64_MIN);
  CHECK(converted<std::uint64_t>(INT64_MAX - 1) == INT64_MAX - 1);
  CHECK(converted<bool>(1));
  CHECK(converted<bool>(std::complex{1.0, -0.0}));
  CHECK(!converted<bool>(-0.0));
  CHECK(static_cast<float>(converted<half>(65519)) == 65504);
  CHECK(static_cast<float>(converted<half>(-INFINITY)) == -INFINITY);
  CHECK(converted<double>(half(1.5F)) == 1.5);
  CHECK(converted<std::complex<float>>(2) == std::complex<float>(2, 0));
  CHECK(converted<pixel>(pixel{1, 2, 3}) == pixel{1, 2, 3});
}

TEST_CASE("a scalar is rounded to 16 bits once") {
  // Each is just above a tie, which rounding to float or double first would turn into one.
  CHECK(static_cast<float>(converted<half>(1 + 0x1p-11 + 0x1p-40)) == 1 + 0x1p-10F);
  CHECK(static_cast<float>(converted<bfloat16>((1LL << 60) + (1LL << 52) + 1)) == 0x1.02p60F);
}

} // namespace
} // namespace testing
