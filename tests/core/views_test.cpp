#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("view functions address the elements that NumPy's do") {
  auto x = make({2, 3}, {0, 1, 2, 3, 4, 5});
  CHECK(values(strew::slice(x, {.axis = -1, .start = 2, .step = -2})) == reals{2, 0, 5, 3});
  CHECK(values(strew::select(x, 1, -1)) == reals{2, 5});
  CHECK(values(strew::diagonal(x, 1)) == reals{1, 5});
  CHECK(values(strew::diagonal(x, 1, 1, 0)) == reals{3});
  CHECK(values(strew::permute(x, {-1, 0})) == reals{0, 3, 1, 4, 2, 5});
  CHECK(shape_of(strew::unsqueeze(x, -1)) == ints{2, 3, 1});
  CHECK(shape_of(strew::unsqueeze(x, 1)) == ints{2, 1, 3});
  CHECK(values(strew::unsqueeze(x, 0)) == values(x));
  CHECK(values(strew::broadcast_to(strew::select(x, 1, 0), {2, 2})) == reals{0, 3, 0, 3});
  CHECK(&strew::diagonal(x)(1) == &x(1, 1));
}

TEST_CASE("view functions refuse bad axes") {
  auto x = make({2, 3});
  CHECK_THROWS_WITH_AS(strew::slice(x, {.axis = 2}), "slice: axis 2 is out of range for rank 2",
                       std::out_of_range);
  CHECK_THROWS_AS(strew::select(x, 0, 2), std::out_of_range);
  CHECK_THROWS_AS(strew::diagonal(x, 0, 1, -1), std::invalid_argument);
  CHECK_THROWS_AS(strew::permute(x, {0}), std::invalid_argument);
  CHECK_THROWS_AS(strew::permute(x, {1, 1}), std::invalid_argument);
  CHECK_THROWS_AS(strew::unsqueeze(x, 3), std::out_of_range);
  CHECK_THROWS_AS(strew::unsqueeze(strew::borrow(x.data(), ints(16, 1)), 0), std::length_error);
  CHECK_THROWS_AS(strew::broadcast_to(x, {3}), std::invalid_argument);
}

} // namespace
} // namespace testing
