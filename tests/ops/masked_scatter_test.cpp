#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("masked_scatter follows logical order, not memory order") {
  auto x = make({3, 2});
  const auto view = strew::masked_scatter_(xt::transpose(x), make<bool>({2, 3}, {1, 1, 0, 0, 1, 1}),
                                           make({4}, {1, 2, 3, 4}));
  CHECK(values(view) == reals{1, 2, 0, 0, 3, 4});
  CHECK(view.data() == x.data());
}

TEST_CASE("masked_scatter with too few values writes nothing, and gives the numbers") {
  auto x = make({5});
  CHECK(message_of<std::invalid_argument>([&] {
          strew::masked_scatter_(x, bytes{1, 0, 1, 1, 1}, make({2}, {7, 8}));
        }) == "masked_scatter_: mask (5) selects 4 elements, but value (2) has 2");
  CHECK(values(x) == reals(5, 0));
}

TEST_CASE("masked_scatter counts the broadcast mask, and any byte that is not 0 once") {
  auto x = make({3, 2});
  CHECK_THROWS_AS(strew::masked_scatter_(x, bytes{1, 0}, make({2}, {7, 8})), std::invalid_argument);
  CHECK(values(strew::masked_scatter(make({4}), bytes{2, 0, 255, 1}, make({3}, {1, 2, 3}),
                                     strew::exact)) == reals{1, 0, 2, 3});
}

TEST_CASE("masked_scatter reads an aliased value before it writes") {
  auto x = make({5}, {1, 2, 3, 4, 5});
  CHECK(values(strew::masked_scatter_(x, bytes{0, 1, 1, 1, 1}, x)) == reals{1, 1, 2, 3, 4});
}

TEST_CASE("masked_scatter replaces a NaN, and keeps the bits of another") {
  std::vector x(2, std::bit_cast<float>(0x7FC01234U));
  strew::masked_scatter_(x, bytes{1, 0}, std::vector{4.0F});
  CHECK(x[0] == 4);
  CHECK(std::bit_cast<std::uint32_t>(x[1]) == 0x7FC01234U);
}

} // namespace
} // namespace testing
