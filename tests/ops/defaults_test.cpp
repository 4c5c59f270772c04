// Calls that are easy to write, and that could be read as something else. Each stands beside the
// neighbours that must go on working.

#include "support/common.hpp"

namespace testing {
namespace {

using doctest::Contains;

TEST_CASE("a cache write does not broadcast unless it is told to") {
  auto cache = make({2, 2, 8, 4});
  const xt::xarray<float> keys = xt::ones<float>({2, 2, 1, 4});
  const auto one_row = strew::slice(keys, {.stop = 1});
  CHECK_THROWS_WITH_AS(strew::tensor_scatter_(cache, strew::select(keys, 2, 0), {0, 0}),
                       "tensor_scatter_: value (2, 2, 4) must have the shape of x (2, 2, 8, 4) on "
                       "every axis but 2; add a missing axis with strew::unsqueeze, take one row "
                       "of x with strew::slice, or broadcast with {.exact = false}",
                       std::invalid_argument);
  CHECK_THROWS_AS(strew::tensor_scatter(cache, one_row, {0, 0}), std::invalid_argument);
  CHECK_THROWS_AS(strew::tensor_scatter_(cache, one_row, {0, 0}, 2, strew::circular),
                  std::invalid_argument);
  CHECK_THROWS_WITH(strew::tensor_scatter_(cache, keys, 3),
                    Contains("write_indices () must have the shape (2)"));
  CHECK(strew::count_nonzero(cache) == 0);
  CHECK(strew::count_nonzero(strew::tensor_scatter(cache, keys, {3, 7})) == 16);
  CHECK(strew::count_nonzero(strew::tensor_scatter(cache, 1, {3, 7})) == 16);
  CHECK(strew::count_nonzero(strew::tensor_scatter(cache, one_row, 3, 2, {.exact = false})) == 16);
}

TEST_CASE("a slice with no end does not stretch its value") {
  auto cache = make({6, 2});
  const auto token = make({1, 2}, {1, 2});
  const Contains advice("give the range its .stop");
  CHECK_THROWS_WITH_AS(strew::slice_scatter_(cache, token, {.start = 2}), advice,
                       std::invalid_argument);
  CHECK_THROWS_WITH(strew::slice_scatter(cache, make({2}), {.start = 0}), advice);
  CHECK_THROWS_WITH(strew::slice_scatter_(cache, token, {.start = 2, .step = -1}), advice);
  CHECK_THROWS_WITH_AS(strew::slice_scatter_(cache, token, {.start = 6}), advice,
                       std::out_of_range);
  CHECK_THROWS_WITH(strew::slice_scatter_grad(cache, {1, 2}, {.start = 2}), advice);
  CHECK(strew::count_nonzero(cache) == 0);
  const auto written = [&](const auto& value, const strew::slice_spec& range) {
    return strew::count_nonzero(strew::slice_scatter(cache, value, range));
  };
  CHECK(written(token, {.start = -1}) == 2);
  CHECK(written(make({2, 1}, {1, 2}), {.start = 4}) == 4);
  CHECK(written(1, {.start = 2}) == 8);
  CHECK(written(make({}, {1}), {.start = 2}) == 8);
  CHECK(written(token, {.start = 2, .stop = 6}) == 8);
  CHECK(written(token, {.step = 2}) == 6);
}

TEST_CASE("a slice from -1 to 0 does not drop its value") {
  auto cache = make({6, 2});
  const auto token = make({1, 2}, {1, 2});
  const auto write_at = [&](auto pos) {
    strew::slice_scatter_(cache, token, {.start = pos, .stop = pos + 1});
  };
  CHECK_THROWS_WITH_AS(write_at(-1), Contains("range -1:0 is empty"), std::out_of_range);
  CHECK_THROWS_AS(write_at(SIZE_MAX), std::out_of_range);
  CHECK_THROWS_AS(write_at(UINT32_MAX), std::out_of_range);
  CHECK_THROWS_AS(strew::slice_scatter_(cache, token, {0}, {-2}, {1}, {1}), std::out_of_range);
  CHECK_THROWS_AS(strew::slice_scatter_(cache, token, {.start = 0, .stop = -1, .step = -1}),
                  std::out_of_range);
  strew::slice_scatter_(cache, token, {.start = 3, .stop = 3});
  strew::slice_scatter_(cache, 1, {.start = -1, .stop = 0});
  CHECK(strew::count_nonzero(cache) == 0);
  write_at(-2);
  CHECK(cache(4, 1) == 2);
}

TEST_CASE("a negative index wraps only where PyTorch's does") {
  auto x = make({3}, {1, 2, 3});
  const std::vector none{-1};
  CHECK_THROWS_WITH_AS(strew::take_along_axis(make({1, 200}), make<int>({1, 1}, {-100}), 1),
                       "take_along_axis: index -100 for axis 1 of length 200 is negative; in the "
                       "options, set .negative to strew::negative::wrap to count from the end, or "
                       "to strew::negative::skip for padding",
                       std::out_of_range);
  CHECK_THROWS_AS(strew::index_add_(x, none, 0, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::index_copy_(x, none, 0, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::index_select(x, none), std::out_of_range);
  CHECK_THROWS_AS(strew::put_along_axis_(x, none, 1, 0), std::out_of_range);
  CHECK_THROWS_AS(strew::put_along_axis_(x, none, 1, 0, {.include_self = false}),
                  std::out_of_range);
  CHECK_THROWS_AS(strew::index_reduce_(x, none, 0, 1, {strew::reduction::max}), std::out_of_range);
  CHECK(values(strew::index_fill(x, none, 0, 0)) == reals{1, 2, 0});
  CHECK(values(strew::index_get(x, strew::at(none))) == reals{3});
  CHECK(values(strew::index_put(x, strew::at(none), 1, {strew::reduction::add})) == reals{1, 2, 4});
  CHECK(values(strew::index_select(x, none, 0, {strew::negative::wrap})) == reals{3});
  CHECK(strew::index_fill_grad(x, none, 0).value == 3);
  const auto padded = strew::index_fill_grad(x, {-1, 0}, 0, {strew::negative::skip});
  CHECK((padded.value == 1 && values(padded.x) == reals{0, 2, 3}));
}

template <class T, class Result>
constexpr bool holds(const Result& /*result*/) {
  return std::is_same_v<typename Result::value_type, T>;
}

TEST_CASE("a fresh real result is as wide as its tensor parameters") {
  const reals wide{100};
  const std::vector narrow{1.0F};
  CHECK(std::abs(std::log(strew::log_normal(wide, 0.001)(0)) - 100) < 0.01);
  CHECK(strew::normal(reals{1e9 + 1}, 0, {2})(1) == 1e9 + 1);
  CHECK(holds<double>(strew::uniform(narrow, wide)));
  CHECK(holds<double>(strew::truncated_normal(0, 1, -1, wide, {2})));
  CHECK(holds<double>(strew::exponential(make<double>({1}, {1}) * 2)));
  CHECK(holds<double>(strew::gamma(1, std::vector{1.0L})));
  CHECK(holds<float>(strew::normal(0.0, 1.0, {1})));
  CHECK(holds<float>(strew::normal(narrow, 1.0)));
  CHECK(holds<float>(strew::normal(std::vector<bfloat16>{1}, ints{1})));
  CHECK(holds<float>(strew::normal<float>(wide, 1)));
  CHECK(holds<bool>(strew::bernoulli(std::vector<std::uint8_t>{0, 1})));
}

TEST_CASE("a scalar must be a value of the element type") {
  auto whole = make<int>({1}, {10});
  auto flags = make<bool>({1});
  auto codes = make<std::uint16_t>({1});
  CHECK_THROWS_WITH_AS(strew::index_reduce_(whole, {0}, 0, 0.5, {strew::reduction::mul}),
                       "index_reduce_: value 0.5 is not a whole number, but the elements are "
                       "integers; round it first",
                       std::invalid_argument);
  CHECK_THROWS_AS(strew::fill_(whole, bfloat16{-2.5}), std::invalid_argument);
  CHECK_THROWS_AS(strew::index_fill(make<std::uint8_t>({1}), {0}, 0, -0.5), std::invalid_argument);
  CHECK_THROWS_WITH(strew::masked_fill_(flags, !flags, -3e38F), Contains("is neither 0 nor 1"));
  CHECK_THROWS_AS(strew::fill_(flags, 2), std::invalid_argument);
  CHECK_THROWS_AS(strew::fill_(flags, NAN), std::invalid_argument);
  CHECK_THROWS_AS(strew::fill_(flags, std::complex{0.0, 1.0}), std::invalid_argument);
  CHECK_THROWS_WITH(strew::fill_(codes, 1.0F), Contains("strew::element_traits"));
  CHECK_THROWS_WITH(strew::index_fill_(codes, {0}, 0, -INFINITY),
                    Contains("strew::element_traits"));
  CHECK((whole(0) == 10 && !flags(0) && codes(0) == 0));
  CHECK(strew::fill_(whole, -3.0)(0) == -3);
  CHECK(strew::fill_(flags, 1.0)(0));
  CHECK(strew::fill_(codes, 0x3C00)(0) == 0x3C00);
  CHECK(strew::fill_(codes, 0.0F)(0) == 0);
}

TEST_CASE("bitwise operators of bools give bools") {
  bytes memory{2, 1, 0, 0};
  const auto a = strew::as_xtensor(strew::borrow(reinterpret_cast<bool*>(memory.data()), {4}));
  const auto b = make<bool>({4}, {1, 0, 1, 0});
  auto x = make<int>({4});
  auto real = make({4});
  CHECK(values(strew::copy_(x, ~a)) == reals{0, 0, 1, 1});
  CHECK(values(strew::copy_(x, (a & b) * 3)) == reals{3, 0, 0, 0});
  CHECK(values(strew::copy_(real, a ^ ~b)) == reals{1, 0, 0, 1});
  CHECK(values(strew::copy_(x, xt::view(~(a | b), xt::range(3, 4)))) == reals{1, 1, 1, 1});
  CHECK(holds<bool>(strew::index_select(~a, {0})));
  const auto flags = make<std::uint8_t>({4}, {4, 5, 1, 0});
  CHECK(values(strew::masked_fill(x, ~flags & 4, 7)) == reals{1, 1, 7, 7});
  CHECK(values(strew::index_select(flags, xt::cast<int>(a & b))) == reals{5, 4, 4, 4});
}

TEST_CASE("operators on a view give expressions") {
  auto x = make({3}, {1, -2, 3});
  auto keep = make<std::uint8_t>({3}, {1, 1, 0});
  const auto view = strew::borrow(x);
  strew::masked_fill_(x, !strew::borrow(keep), 5);
  CHECK(values(strew::copy_(x, view * 2.0F)) == reals{2, -4, 10});
  CHECK(values(strew::masked_select(1 - view + x * strew::slice(x, {.step = -1}),
                                    view > 0 && -view < -2)) == reals{11});
}

TEST_CASE("nested arrays have an axis for each extent") {
  float a[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const int deep[2][1][2] = {{{2, 0}}, {{1, 1}}};
  strew::index_fill_(a, {0}, -1, 0);
  CHECK(values(a) == reals{0, 2, 3, 0, 5, 6});
  CHECK(shape_of(strew::index_select(a, deep, 1)) == ints{2, 2, 1, 2});
  CHECK(shape_of(strew::borrow(std::span(a).first(1))) == ints{1, 3});
  CHECK(values(strew::borrow(a, {2, 2}, {1, 3})) == reals{0, 0, 2, 5});
  CHECK(values(strew::borrow(deep, {3})) == reals{2, 0, 1});
  CHECK(strew::borrow(std::span<pixel>()).rank() == 1);
}

TEST_CASE("exact refuses a value whose rows would be cut up") {
  auto x = make({4, 2});
  const auto rows = make<bool>({4, 1}, {1, 0, 1, 1});
  const auto transposed = make({2, 3}, {1, 2, 3, 4, 5, 6});
  const Contains cause("picks whole rows of 2 elements");
  CHECK_THROWS_WITH_AS(strew::masked_scatter_(x, rows, transposed, strew::exact), cause,
                       std::invalid_argument);
  CHECK_THROWS_WITH(
      strew::masked_scatter(x, strew::broadcast_to(rows, {4, 2}), transposed, strew::exact), cause);
  CHECK(strew::count_nonzero(x) == 0);
  for (const ints& shape : {ints{6}, ints{3, 2}, ints{1, 3, 2, 1}}) {
    CHECK(strew::masked_scatter(x, rows, strew::reshape(transposed, shape), strew::exact)(3, 1) ==
          6);
  }
  CHECK(strew::masked_scatter(x, rows, transposed)(3, 1) == 6);
}

TEST_CASE("coordinates name one element each") {
  auto x = make<int>({2, 2}, {0, 7, 5, 0});
  const auto found = strew::nonzero(x);
  CHECK(values(strew::index_get(x, strew::coordinates(found))) == reals{7, 5});
  CHECK(values(strew::index_get(x, strew::coordinates(1 - found + 0 * x))) == reals{5, 7});
  CHECK(values(strew::index_get(x, strew::coordinates(std::vector{-1}))) == reals{5, 0});
  CHECK(strew::index_get(x, strew::coordinates(strew::nonzero(x > 9))).size() == 0);
  CHECK(values(strew::index_put(x, strew::coordinates(strew::nonzero(x)), 1)) == reals{0, 1, 1, 0});
  CHECK_THROWS_WITH(strew::index_get(x, strew::coordinates(make<int>({1, 3}))),
                    "index_get: 3 indices are too many for shape (2, 2)");
  for (const ints& shape : {ints{}, ints{2, 0}, ints{1, 17}}) {
    CHECK_THROWS_WITH_AS(strew::index_put_(x, strew::coordinates(make<int>(shape)), 1),
                         Contains("must hold one index for each of 1 to 16 leading axes"),
                         std::invalid_argument);
  }
}

TEST_CASE("slice takes a range for each of several axes") {
  const auto x = make({2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(values(strew::slice(x, {-1, 0}, {2, 1}, {INT64_MIN, 9}, {-2, 1})) == reals{6, 4});
  CHECK(values(strew::slice(x, {}, {}, {}, {})) == values(x));
  CHECK_THROWS_WITH(strew::slice(x, {0, -2}, {0, 0}, {1, 1}, {1, 1}),
                    "slice: axis 0 is given twice");
  CHECK_THROWS_AS(strew::slice(x, {0}, {0, 0}, {1}, {1}), std::invalid_argument);
}

} // namespace
} // namespace testing
