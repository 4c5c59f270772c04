#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("masked_select gives rank 1, even for no elements") {
  const auto x = make({2, 2}, {1, -2, 3, -4});
  CHECK(values(strew::masked_select(xt::transpose(x), xt::transpose(x) < 3)) == reals{1, -2, -4});
  CHECK(shape_of(strew::masked_select(x, x > 9)) == ints{0});
}

} // namespace
} // namespace testing
