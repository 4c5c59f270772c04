#include "support/common.hpp"

namespace testing {
namespace {

constexpr strew::index_options skips{strew::negative::skip};

TEST_CASE("a padded label reads as 0, or is refused") {
  const auto scores = make({2, 3}, {1, 2, 3, 4, 5, 6});
  const auto labels = make<int>({2, 1}, {2, -100});
  CHECK(values(strew::take_along_axis(scores, labels, 1, skips)) == reals{3, 0});
  CHECK_THROWS_AS(strew::index_get(scores, strew::at(-1), {strew::negative::refuse}),
                  std::out_of_range);
  CHECK_THROWS_AS(strew::index_get(scores, strew::at(-1, 3), skips), std::out_of_range);
  CHECK(values(strew::index_select(make({0, 2}), {-1, INT64_MIN}, 0, skips)) == reals(4, 0));
}

TEST_CASE("a skipped element is not read, and so need not fit") {
  const std::vector<int> wide{1, 300};
  std::vector<std::int8_t> out{9, 9};
  strew::index_select(strew::into(out), wide, {-1, 0}, 0, skips);
  CHECK(values(out) == reals{0, 1});
  auto cache = make<std::int8_t>({2, 2});
  strew::tensor_scatter_(cache, make<int>({2, 1}, {1, 300}), {1, -1}, 1,
                         {.negative = strew::negative::skip});
  CHECK(values(cache) == reals{0, 1, 0, 0});
}

TEST_CASE("a negative write index is dealt with before the circle") {
  const auto keys = make({1, 2}, {1, 2});
  const auto written = [&](auto start, strew::cache_options options) {
    return values(strew::tensor_scatter(make({1, 3}), keys, std::vector{start}, 1, options));
  };
  const strew::cache_options wraps{true, true, strew::negative::wrap};
  const strew::cache_options idles{true, true, strew::negative::skip};
  CHECK(written(-1, wraps) == reals{2, 0, 1});
  CHECK_THROWS_AS(written(-4, wraps), std::out_of_range);
  CHECK(message_of<std::out_of_range>([&] { written(-1, {.negative = strew::negative::wrap}); }) ==
        "tensor_scatter: write index -1 is too late for axis 1 of length 3, as value has length 2 "
        "on it");
  CHECK(written(-1, idles) == reals{0, 0, 0});
  CHECK(written(std::uint64_t{INT64_MAX}, idles) == reals{0, 1, 2});
  CHECK_THROWS_AS(written(UINT64_MAX, idles), std::out_of_range);
  CHECK(values(strew::tensor_scatter(make({1, 3}), keys, {1}, 1, {})) == reals{0, 1, 2});
  CHECK(values(strew::tensor_scatter(make({1, 3}), keys, {2}, 1, strew::circular)) ==
        reals{2, 0, 1});
}

} // namespace
} // namespace testing
