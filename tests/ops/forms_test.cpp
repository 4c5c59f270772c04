#include "support/allocations.hpp"
#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("an out-of-place result is a dense row-major xarray, whatever x is") {
  const xt::xarray<int, xt::layout_type::column_major> x{{1, 2, 3}, {4, 5, 6}};
  const auto result = strew::index_fill(x, {0}, 1, 9);
  static_assert(std::is_same_v<decltype(result), const xt::xarray<int>>);
  CHECK(reals(result.data(), result.data() + result.size()) == reals{9, 2, 3, 9, 5, 6});
  CHECK(x(0, 0) == 1);
}

TEST_CASE("into needs the result's shape, and elements that do not overlap") {
  auto out = make({3, 2});
  CHECK(message_of<std::invalid_argument>([&] {
          strew::diagonal_scatter(strew::into(out), make({2, 3}), 1);
        }) == "diagonal_scatter: out has shape (3, 2), but the result has shape (2, 3)");
  CHECK_THROWS_AS(strew::diagonal_scatter(strew::into(strew::borrow(out.data(), {2, 3}, {1, 1})),
                                          make({2, 3}), 1),
                  std::invalid_argument);
  CHECK(values(out) == reals(6, 0));
}

TEST_CASE("into may be x itself, or its transpose") {
  auto x = make({2, 2}, {1, 2, 3, 4});
  CHECK(count_allocations([&] { strew::diagonal_scatter(strew::into(x), x, 0); }) == 0);
  strew::diagonal_scatter(strew::into(xt::transpose(x)), x, 7);
  CHECK(values(x) == reals{7, 3, 2, 7});
}

TEST_CASE("an input that interleaves with the destination is not copied") {
  auto cache = make({4, 64, 8});
  const auto older = strew::slice(cache, {.axis = 1, .start = 32});
  const auto odd = strew::slice(cache, {.axis = 2, .start = 1, .step = 2});
  CHECK(count_allocations([&] {
          strew::slice_scatter_(cache, older, {.axis = 1, .stop = 32});
          strew::slice_scatter_(cache, odd, {.axis = 2, .step = 2});
        }) == 0);
}

TEST_CASE("a result whose size overflows is refused before any work") {
  const float one = 1;
  const bytes flags{1, 0};
  constexpr std::int64_t huge = std::int64_t{1} << 31;
  const auto x = strew::borrow(&one, {huge, 1, 1}, {0, 0, 0});
  CHECK_THROWS_AS(strew::masked_select(x, strew::broadcast_to(flags, {huge / 4, 2})),
                  std::length_error);
  CHECK_THROWS_AS(strew::bernoulli(0.5, {huge, huge, huge}), std::length_error);
  CHECK_THROWS_AS(strew::normal(0, 1, {2, -1}), std::invalid_argument);
}

TEST_CASE("an element larger than the buffers is moved whole") {
  struct page {
    std::array<int, 5000> words;
  };
  std::vector<page> x(6);
  std::vector<page> value(4);
  value[2].words.back() = 5;
  strew::masked_scatter_(strew::slice(x, {.step = 2}), bytes{0, 1, 1},
                         strew::slice(value, {.step = 2}));
  CHECK(x[4].words.back() == 5);
  CHECK(x[2].words.back() == 0);
}

} // namespace
} // namespace testing
