#include <list>

#include "support/common.hpp"
#include "support/guarded_memory.hpp"

namespace testing {
namespace {

TEST_CASE("index_fill checks every index before it writes") {
  auto x = make({5});
  CHECK(message_of<std::out_of_range>([&] { strew::index_fill_(x, {0, 2, 9}, 0, 1); }) ==
        "index_fill_: index 9 is out of range for axis 0 of length 5");
  CHECK_THROWS_WITH(strew::index_fill_(x, {-6}, 0, 1),
                    "index_fill_: index -6 is out of range for axis 0 of length 5");
  CHECK_THROWS_AS(strew::index_fill_(x, std::vector{SIZE_MAX}, 0, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::index_fill_(x, {INT64_MIN}, 0, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::index_fill_(x, make<int>({1, 1}), 0, 1), std::invalid_argument);
  CHECK_THROWS_AS(strew::index_fill_(x, {0}, 0, make({1})), std::invalid_argument);
  CHECK(values(x) == reals(5, 0));
  CHECK_THROWS_AS(strew::index_fill(make({3}), {-4}, 0, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::index_fill(make({3, 0}), {99}, 0, 1), std::out_of_range);
}

TEST_CASE("index_fill takes any list of integers") {
  const auto x = make({3});
  const std::size_t last = 2;
  CHECK(values(strew::index_fill(x, {0, last}, 0, 1)) == reals{1, 0, 1});
  CHECK(values(strew::index_fill(x, std::list<std::int8_t>{-1, -3}, 0, 1)) == reals{1, 0, 1});
  CHECK(values(strew::index_fill(x, make<int>({2}, {0, 1}) * 2, 0, 1)) == reals{1, 0, 1});
  CHECK(values(strew::index_fill(x, 1, 0, make({}, {4}))) == reals{0, 4, 0});
  CHECK(values(strew::index_fill(x, {}, 0, 1)) == reals{0, 0, 0});
}

TEST_CASE("index_fill reaches past 2^31 elements") {
  constexpr std::int64_t size = (std::int64_t{1} << 31) + 8;
  const guarded_memory memory(size);
  const auto x = strew::borrow(reinterpret_cast<std::uint8_t*>(memory.begin()), {size});
  CHECK(values(strew::slice(strew::index_fill_(x, {-1, -3}, 0, 7), {.start = -4})) ==
        reals{0, 7, 0, 7});
}

} // namespace
} // namespace testing
