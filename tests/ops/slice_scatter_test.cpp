#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("slice_scatter follows logical order") {
  const auto x = make({3, 2}, {1, 2, 3, 4, 5, 6});
  CHECK(values(strew::slice_scatter(xt::transpose(x), make({2, 1}, {8, 9}), {1}, {1}, {2}, {1})) ==
        reals{1, 8, 5, 2, 9, 6});
}

TEST_CASE("slice_scatter reads an aliased value before it writes") {
  auto x = make({8}, {0, 1, 2, 3, 4, 5, 6, 7});
  strew::slice_scatter_(x, strew::slice(x, {.stop = 6, .step = 2}), {.start = 2, .step = 2});
  CHECK(values(x) == reals{0, 1, 0, 3, 2, 5, 4, 7});
}

TEST_CASE("slice_scatter takes sliding windows as an input only") {
  std::vector<float> line{0, 1, 2, 3};
  const auto windows = strew::borrow(line.data(), {3, 2}, {1, 1});
  CHECK(values(strew::slice_scatter(windows, 9, {.stop = 1})) == reals{9, 9, 1, 2, 2, 3});
  CHECK_THROWS_AS(strew::slice_scatter_(windows, 9, {.stop = 1}), std::invalid_argument);
}

TEST_CASE("slice_scatter arithmetic does not overflow") {
  auto x = make({5});
  CHECK(values(strew::slice_scatter(x, make({1}, {7}), {0}, {1}, {INT64_MAX}, {INT64_MAX})) ==
        reals{0, 7, 0, 0, 0});
  CHECK(values(strew::slice_scatter(x, 7, {.start = 3, .step = INT64_MIN})) ==
        reals{0, 0, 0, 7, 0});
  CHECK(values(strew::slice_scatter(x, 7, {.start = 3, .stop = SIZE_MAX})) == reals{0, 0, 0, 7, 7});
  CHECK(values(strew::slice_scatter(x, 7, {.start = 4, .stop = 2})) == reals(5, 0));
  CHECK(values(strew::slice_scatter(x, 7, {}, {}, {}, {})) == reals(5, 7));
  CHECK_THROWS_AS(strew::slice_scatter_(x, 7, {.step = 0}), std::invalid_argument);
  CHECK_THROWS_AS(strew::slice_scatter_(x, 7, {0}, {0, 0}, {1}, {1}), std::invalid_argument);
  CHECK_THROWS_AS(strew::slice_scatter_(x, 7, {0, -1}, {0, 0}, {1, 1}, {1, 1}),
                  std::invalid_argument);
}

TEST_CASE("slice_scatter does not drop a write past the end of a cache") {
  auto cache = make({4096, 2});
  const auto token = make({1, 2}, {1, 2});
  CHECK(message_of<std::out_of_range>([&] {
          strew::slice_scatter_(cache, token, {.start = 4096, .stop = 4097});
        }) == "slice_scatter_: range 4096:4097 lies outside axis 0 of length 4096, so value would "
              "be dropped");
  strew::slice_scatter_(cache, token, {.start = 4096, .stop = INT64_MAX});
  strew::slice_scatter_(cache, 1, {.start = 4096, .stop = 4097});
  CHECK(values(cache) == reals(8192, 0));
}

TEST_CASE("a long copy is right at any distance within a page") {
  constexpr std::size_t second = 8192;
  std::vector<std::uint8_t> before(2 * second);
  for (std::size_t i = 0; i < before.size(); ++i) {
    before[i] = static_cast<std::uint8_t>(i % 251);
  }
  for (std::size_t lead = 0; lead < 40; ++lead) {
    for (const std::size_t length : {513U, 1024U, 3001U}) {
      auto memory = before;
      auto expected = before;
      std::copy_n(before.data() + 7, length, expected.data() + second + 7 + lead);
      strew::copy_(std::span(memory).subspan(second + 7 + lead, length),
                   std::span(memory).subspan(7, length));
      CHECK(memory == expected);
    }
  }
}

} // namespace
} // namespace testing
