#include "support/common.hpp"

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

} // namespace
} // namespace testing
