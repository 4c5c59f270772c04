#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("index_add rounds a 16-bit sum once") {
  const std::vector<std::int32_t> zeros(600, 0);
  const auto ones = make<bfloat16>({600, 2}, reals(1200, 1));
  CHECK(values(strew::index_add(make<bfloat16>({1, 2}), zeros, 0, ones)) == reals{600, 600});
  CHECK(values(strew::index_add(make<half>({1}, {2048}), zeros, 0, 1)) == reals{2648});
}

TEST_CASE("index_add wraps integers, ors bools and adds complex numbers") {
  CHECK(values(strew::index_add(std::vector{INT32_MAX}, {0}, 0, 1)) == reals{INT32_MIN});
  CHECK(values(strew::index_add(make<bool>({2}), {0, 0}, 0, true)) == reals{1, 0});
  const std::complex<float> z{1, 2};
  CHECK(strew::index_add(std::vector{z}, {0, 0}, 0, z)(0) == std::complex<float>{3, 6});
}

} // namespace
} // namespace testing
