#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("diagonal_scatter puts a positive offset above the main diagonal") {
  CHECK(values(strew::diagonal_scatter(make({2, 3}), make({2}, {1, 2}), 1)) ==
        reals{0, 1, 0, 0, 0, 2});
  CHECK(values(strew::diagonal_scatter(make({2, 3}), 5, -1)) == reals{0, 0, 0, 5, 0, 0});
}

TEST_CASE("diagonal_scatter past the edge writes nothing") {
  for (const std::int64_t offset : ints{5, -5, INT64_MAX, INT64_MIN}) {
    CHECK(values(strew::diagonal_scatter(make({2, 3}), 1, offset)) == reals(6, 0));
  }
}

} // namespace
} // namespace testing
