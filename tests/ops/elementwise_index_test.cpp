#include "support/allocations.hpp"
#include "support/common.hpp"

#include <complex>

namespace testing {
namespace {

using strew::reduction;

TEST_CASE("take_along_axis checks each index, and broadcasts as NumPy does") {
  CHECK_THROWS_WITH_AS(
      strew::take_along_axis(make({1, 4}, {5, 6, 7, 8}), make<int>({1, 1}, {6}), 1),
      "take_along_axis: index 6 is out of range for axis 1 of length 4", std::out_of_range);
  CHECK(values(strew::take_along_axis(make({2, 3}, {1, 2, 3, 4, 5, 6}), make<int>({1, 2}, {2, 0}),
                                      1)) == reals{3, 1, 6, 4});
}

TEST_CASE("put_along_axis refuses an index that would make x grow") {
  auto x = make({2, 2});
  CHECK_THROWS_WITH_AS(strew::put_along_axis_(x, make<int>({1, 3}), 1, 0),
                       "put_along_axis_: index (1, 3) does not broadcast to x (2, 2) on axis 1",
                       std::invalid_argument);
  CHECK(values(x) == reals(4, 0));
}

TEST_CASE("index_select takes a batch of ids") {
  const auto picked =
      strew::index_select(make({4, 2}, {0, 1, 2, 3, 4, 5, 6, 7}), make<int>({2, 2}, {3, 0, 1, 1}));
  CHECK(shape_of(picked) == ints{2, 2, 2});
  CHECK(values(picked) == reals{6, 7, 0, 1, 2, 3, 2, 3});
}

TEST_CASE("a mean counts the old value only if asked to") {
  const auto mean = [](bool include_self) {
    return values(strew::index_reduce(reals(3, 10), {0, 0, 2}, 0, reals{1, 4, 6},
                                      {reduction::mean, include_self}));
  };
  CHECK(mean(true) == reals{5, 10, 8});
  CHECK(mean(false) == reals{2.5, 10, 6});
  const std::vector<std::int8_t> terms{-128, -127, 127, 127};
  CHECK(values(strew::index_reduce(std::vector<std::int8_t>(2), {0, 0, 1, 1}, 0, terms,
                                   {reduction::mean, false})) == reals{-128, 127});
}

TEST_CASE("a complex sum may leave out x") {
  using complex = std::complex<float>;
  std::vector<complex> x(2, {9, 9});
  strew::index_reduce_(x, {0, 0}, 0, std::vector<complex>{{1, 2}, {3, 4}}, {reduction::add, false});
  CHECK(x == std::vector<complex>{{4, 6}, {9, 9}});
}

TEST_CASE("min and max give NaN for any NaN, and put -0 below +0") {
  for (const reduction how : {reduction::min, reduction::max}) {
    const auto found = strew::index_reduce(reals{1, std::nan(""), 0.0, -0.0}, {0, 0, 1, 2, 3}, 0,
                                           reals{-std::nan(""), 5, 5, -0.0, 0.0}, {how});
    CHECK((std::isnan(found(0)) && std::isnan(found(1))));
    CHECK(std::signbit(found(2)) == (how == reduction::min));
    CHECK(std::signbit(found(3)) == (how == reduction::min));
  }
}

TEST_CASE("bool and complex numbers have the reductions that make sense") {
  const auto logic = [](reduction how) {
    return values(strew::index_reduce(std::array{false, true, true}, {0, 1, 2}, 0,
                                      std::array{true, false, true}, {how}));
  };
  CHECK(logic(reduction::add) == reals{1, 1, 1});
  CHECK(logic(reduction::max) == reals{1, 1, 1});
  CHECK(logic(reduction::mul) == reals{0, 0, 1});
  CHECK(logic(reduction::min) == reals{0, 0, 1});
  CHECK_THROWS_WITH_AS(logic(reduction::mean), "index_reduce: there is no mean of bool",
                       std::invalid_argument);

  using number = std::complex<float>;
  const auto combined = [](number term, strew::scatter_options options) {
    return strew::index_reduce(std::array{number(1, 2)}, {0}, 0, term, options)(0);
  };
  CHECK(combined({3, 4}, {reduction::mul}) == number(-5, 10));
  CHECK(combined({3, 4}, {reduction::mean}) == number(2, 3));
  CHECK(combined({HUGE_VALF, 0}, {reduction::mul, false}) == number(HUGE_VALF, 0));
  CHECK_THROWS_AS(combined({3, 4}, {reduction::max}), std::invalid_argument);
  CHECK_THROWS_AS(strew::index_reduce(std::array<pixel, 1>{}, {0}, 0, pixel{}, {reduction::add}),
                  std::invalid_argument);
}

TEST_CASE("a negative index can be a padding slot, or an error") {
  reals x{1, 2, 3, 4};
  strew::index_copy_(x, {1, -1}, 0, reals{8, 9}, {.negative = strew::negative::skip});
  CHECK(x == reals{1, 8, 3, 4});
  CHECK_THROWS_WITH_AS(
      strew::index_fill_(x, {0, -1}, 0, 0, {.negative = strew::negative::refuse}),
      doctest::Contains("index_fill_: index -1 for axis 0 of length 4 is negative"),
      std::out_of_range);
  CHECK(x == reals{1, 8, 3, 4});
}

TEST_CASE("at() takes integers, ranges and tensors") {
  auto x = make({2, 3});
  strew::index_put_(x, strew::at(1, ints{0, -1, 0}), reals{1, 2, 3}, {reduction::add});
  CHECK(values(x) == reals{0, 0, 0, 4, 0, 2});
  CHECK(shape_of(strew::index_get(x, strew::at(1, 2))).empty());
  CHECK(values(strew::index_get(x, strew::at(-1))) == reals{4, 0, 2});
  CHECK_THROWS_WITH_AS(strew::index_get(x, strew::at(0, 0, 0)),
                       "index_get: 3 indices are too many for shape (2, 3)", std::invalid_argument);
}

TEST_CASE("tensor_scatter wraps only if it is circular, and allocates nothing") {
  auto cache = make({3, 2});
  const auto value = make({3, 1}, {7, 8, 9});
  CHECK_THROWS_AS(strew::tensor_scatter_(cache, value, {1, 0, 3}, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::tensor_scatter_(cache, value, {1, 0, -1}, 1, strew::circular),
                  std::out_of_range);
  CHECK(values(cache) == reals(6, 0));
  CHECK(count_allocations(
            [&] { strew::tensor_scatter_(cache, value, {1, 0, 3}, 1, strew::circular); }) == 0);
  CHECK(values(cache) == reals{0, 7, 8, 0, 0, 9});
}

TEST_CASE("nonzero counts NaN but not -0, and takes rank 0") {
  CHECK(values(strew::nonzero(reals{0, std::nan(""), -0.0, 5e-324})) == reals{1, 3});
  CHECK(shape_of(strew::nonzero(make({}, {3}))) == ints{1, 0});
  CHECK(shape_of(strew::nonzero(make({}, {0}))) == ints{0, 0});
  CHECK(strew::count_nonzero(std::array{std::complex(0.0, 1.0), std::complex(-0.0, 0.0)}) == 1);
}

TEST_CASE("a shift in place needs no scratch memory") {
  auto cache = make({2, 4}, {0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(count_allocations([&] {
          strew::slice_scatter_(cache, strew::slice(cache, {.axis = 1, .start = 1}),
                                {.axis = 1, .stop = -1});
        }) == 0);
  CHECK(values(cache) == reals{1, 2, 3, 3, 5, 6, 7, 7});
}

} // namespace
} // namespace testing
