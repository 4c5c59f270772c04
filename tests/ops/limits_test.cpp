// Arguments at the edges of their types, and the refusals that random calls seldom meet.

#include <tuple>

#include "support/common.hpp"

namespace testing {
namespace {

enum plain { first_row, second_row, two_rows };
enum wide_index : std::int64_t { last_row = -1 };

TEST_CASE("a plain enum is an integer") {
  std::array<float, 4> memory{};
  const auto x = strew::borrow(memory.data(), {two_rows, two_rows}, {two_rows, second_row});
  strew::index_fill_(x, {second_row}, first_row, two_rows);
  strew::slice_scatter_(x, second_row, {.axis = second_row, .start = last_row});
  strew::index_put_(x, strew::at(first_row, std::vector{first_row}), last_row);
  CHECK(values(x) == reals{-1, 1, 2, 1});
  CHECK(x(second_row, first_row) == 2);
  CHECK(values(strew::index_select(x, second_row)) == reals{2, 1});
  CHECK(values(strew::randint(second_row, two_rows, std::array{two_rows})) == reals{1, 1});
  CHECK(values(strew::normal(two_rows, first_row, {second_row})) == reals{2});
  CHECK(strew::randperm(two_rows, strew::generator{second_row, two_rows}.derive(last_row)).size() ==
        2);
  CHECK(float{strew::bfloat16(two_rows)} == 2);

  std::vector rows(2, first_row);
  strew::index_fill_(rows, {1}, 0, two_rows);
  CHECK((rows[0] == first_row && rows[1] == two_rows));
}

TEST_CASE("a bound or an index may be at the limit of its own type") {
  CHECK(values(strew::randint(-1, std::size_t{0}, {2})) == reals{-1, -1});
  CHECK(values(strew::randint(-129, std::int8_t{-128}, {2})) == reals{-129, -129});
  CHECK_THROWS_AS(strew::randint<unsigned>(0, 0U, {2}), std::invalid_argument);
  CHECK_THROWS_AS(strew::randint(INT64_MIN, INT64_MIN, {2}), std::invalid_argument);

  // 2^63 - 1 is 1 more than a multiple of 3.
  const auto keys = make({1, 3}, {1, 2, 3});
  CHECK(values(strew::tensor_scatter(keys, keys, {INT64_MAX}, 1, strew::circular)) ==
        reals{3, 1, 2});
  CHECK_THROWS_WITH_AS(
      strew::tensor_scatter(keys, keys, std::vector{std::uint64_t{1} << 63}, 1, strew::circular),
      doctest::Contains("9223372036854775808 is out of range"), std::out_of_range);
}

TEST_CASE("an empty shard may lie beyond the end") {
  strew::generator gen;
  std::ignore = strew::normal(0, 1, {0, 2}, strew::shard(gen, {5, 2}, {6, 0}));
  CHECK(gen.position() == 10);
  CHECK_THROWS_AS(strew::normal(0, 1, {0, 2}, strew::shard(gen, {5, 2}, {6, 1})),
                  std::invalid_argument);
  CHECK_THROWS_AS(strew::normal(0, 1, {1, 2}, strew::shard(gen, {5, 2}, {5, 0})),
                  std::invalid_argument);
}

TEST_CASE("an element may be larger than any buffer") {
  using page = std::array<std::uint16_t, 5000>;
  std::vector<page> pages(6);
  for (std::uint16_t k = 0; k < 6; ++k) {
    pages[k].fill(k);
  }
  const auto even = strew::slice(pages, {.step = 2});
  strew::slice_scatter_(even, strew::slice(even, {.stop = 2}), {.start = 1});
  strew::index_select(strew::into(even), even, {2, 0, 1});
  strew::masked_scatter_(even, bytes{0, 1, 0}, strew::slice(pages, {.step = -2}));
  reals found;
  for (const page& each : pages) {
    CHECK(each.front() == each.back());
    found.push_back(each.back());
  }
  CHECK(found == reals{2, 1, 5, 3, 0, 5});
}

TEST_CASE("ranks, axes and lists that an op cannot take are refused") {
  auto x = make({2, 2});
  const ints too_long(17, 0);
  using enum strew::error_kind;
  const auto kind_of = [](const auto& call) {
    const strew::error_scope errors;
    call();
    return errors.kind();
  };
  CHECK(kind_of([&] { std::ignore = strew::index_select(x, make<int>(ints(16, 1))); }) ==
        length_error);
  CHECK(kind_of([&] { strew::tensor_scatter_(x, 1, {0}, 2); }) == out_of_range);
  CHECK(kind_of([&] { strew::slice_scatter_(x, 1, {0}, {0}, {0}, too_long); }) == length_error);
  CHECK(kind_of([&] { strew::slice_scatter_(x, 1, {0}, {0}, {0}, {1, 1}); }) == invalid_argument);
  CHECK(kind_of([&] { std::ignore = strew::masked_scatter_grad(x, {2, 2}, bytes(3), {1}); }) ==
        invalid_argument);
  CHECK(kind_of([&] { std::ignore = strew::multinomial(make({}, {1}), 1, true); }) ==
        invalid_argument);
  CHECK(kind_of([&] { std::ignore = strew::multinomial(make({1}, {1}), -1, true); }) ==
        invalid_argument);
}

TEST_CASE("an expression that there is no memory for is an error like any other") {
  auto x = make({1});
  const strew::error_scope errors;
  strew::index_fill_(x, xt::zeros<std::int64_t>({PTRDIFF_MAX / 16}), 0, 1);
  CHECK(errors.kind() == strew::error_kind::out_of_memory);
}

} // namespace
} // namespace testing
