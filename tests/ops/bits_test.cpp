#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("element i of bits is bit i % W of word i / W, and surplus bits are ignored") {
  CHECK(values(strew::nonzero(strew::bits(bytes{0x81, 0xFE}, 10))) == reals{0, 7, 9});
  CHECK(values(strew::nonzero(!strew::bits(ints{-2, INT64_MAX}, 128))) == reals{0, 127});
  CHECK(strew::count_nonzero(!!strew::bits(make<int>({2, 1}, {1, 3}) | 4, 2)) == 3);
  const auto rows = make({2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(values(strew::masked_select(rows, strew::bits(bytes{5}, 3))) == reals{1, 3, 4, 6});
  CHECK(values(strew::masked_scatter_grad(rows, {2, 3}, strew::bits(bytes{2}, 3), {2}).value) ==
        reals{2, 5});
  std::vector<std::int8_t> narrow(3);
  strew::masked_fill_(narrow, strew::bits(bytes{5}, 3), ints{1, 999, 3});
  CHECK(values(narrow) == reals{1, 0, 3});
  CHECK_THROWS_AS(strew::masked_fill_(narrow, strew::bits(bytes{2}, 3), ints{1, 999, 3}),
                  std::invalid_argument);
}

TEST_CASE("bits need enough words") {
  CHECK(message_of<std::invalid_argument>([] { return strew::bits(bytes{1, 2}, 17); }) ==
        "bits: words (2) of 8 bits are too few for the length 17");
  CHECK_THROWS_AS(std::ignore = strew::bits(make<int>({}), 1), std::invalid_argument);
  CHECK_THROWS_AS(std::ignore = strew::bits(bytes{1}, -1), std::invalid_argument);
  CHECK_THROWS_AS(std::ignore = strew::count_nonzero(strew::bits(make<int>({1}) + 1, 33)),
                  std::invalid_argument);
}

} // namespace
} // namespace testing
