#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("index_select treats rank 0 as length 1") {
  CHECK(values(strew::index_select(make({}, {6}), {0, 0})) == reals{6, 6});
  CHECK(shape_of(strew::index_select(make({3, 2}), make<int>({}, {1}))) == ints{1, 2});
}

} // namespace
} // namespace testing
