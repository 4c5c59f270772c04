#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("index_fill_grad counts duplicates once") {
  const auto found = strew::index_fill_grad(make({4}, {1, 2, 4, 8}), {3, -1}, 0);
  CHECK(values(found.x) == reals{1, 2, 4, 0});
  CHECK(found.value == 8);
}

TEST_CASE("a gradient of the wrong shape is refused") {
  CHECK_THROWS_WITH_AS(strew::masked_scatter_grad(make({3}), {2}, bytes{1, 0}, {1}),
                       "masked_scatter_grad: grad has shape (3), but the result has shape (2)",
                       std::invalid_argument);
}

TEST_CASE("16-bit gradients are summed in float") {
  CHECK(values(strew::slice_scatter_grad(make<bfloat16>({600}, reals(600, 1)), {}, {.axis = 0})
                   .value) == reals{600});
}

} // namespace
} // namespace testing
