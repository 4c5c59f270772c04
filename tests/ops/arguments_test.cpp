#include <ranges>
#include <span>

#include "support/common.hpp"

namespace testing {
namespace {

template <class X>
constexpr bool is_destination = strew::detail::has_memory<X> && strew::detail::outlives_call<X>;

TEST_CASE("xtensor containers, adaptors and strided views are written in place") {
  xt::xtensor<int, 2> tensor = xt::zeros<int>({2, 3});
  strew::index_fill_(xt::view(tensor, xt::all(), -1), {1}, 0, 1);
  strew::index_fill_(xt::view(tensor, 0, xt::range(1, 3)), {0}, 0, 2);
  strew::index_fill_(xt::strided_view(tensor, {1, xt::range(1, xt::placeholders::_, -1)}), {1}, 0,
                     3);
  strew::index_fill_(xt::flatten(tensor), {0}, 0, 4);
  CHECK(values(tensor) == reals{4, 2, 0, 3, 0, 1});

  xt::xtensor_fixed<int, xt::xshape<2, 2>> fixed{{0, 0}, {0, 0}};
  CHECK(values(strew::diagonal_scatter_(fixed, 1)) == reals{1, 0, 0, 1});

  std::vector<int> storage(4);
  const std::array<std::size_t, 2> square{2, 2};
  strew::diagonal_scatter_(xt::adapt(storage, square), 1, 1);
  strew::diagonal_scatter_(xt::adapt(storage.data(), 4, xt::no_ownership(), square), 2, -1);
  strew::index_fill_(std::span(storage), {0}, 0, 3);
  CHECK(values(storage) == reals{3, 1, 2, 0});
}

TEST_CASE("a temporary is a destination only if its elements outlive it") {
  using array = xt::xarray<int>;
  static_assert(is_destination<array&> && !is_destination<array>);
  static_assert(is_destination<std::span<int>> && !is_destination<std::vector<int>>);
  static_assert(is_destination<decltype(xt::view(std::declval<array&>(), 0))>);
  static_assert(!is_destination<decltype(xt::view(array(), 0))>);
  static_assert(!is_destination<decltype(xt::transpose(array()))>);
  static_assert(!is_destination<decltype(xt::flatten(array()))>);
  static_assert(
      !is_destination<decltype(xt::adapt(std::vector<int>(), std::array<std::size_t, 1>{}))>);
  array x{{1, 2}, {3, 4}};
  CHECK(values(strew::index_fill_(xt::view(xt::transpose(x), 1), {0}, 0, 0)) == reals{0, 4});
}

TEST_CASE("inputs without memory are evaluated, before any write") {
  auto x = make<int>({2, 3}, {1, 2, 3, 4, 5, 6});
  const auto copy_of = [](const auto& input) {
    return values(strew::slice_scatter(input, 0, {.stop = 0}));
  };
  CHECK(copy_of(xt::view(x, xt::keep(1), xt::all())) == reals{4, 5, 6});
  CHECK(copy_of(xt::flatten(xt::view(x, xt::all(), xt::range(1, 3)))) == reals{2, 3, 5, 6});
  CHECK(copy_of(xt::reshape_view(x, std::vector<std::size_t>{3, 2})) == reals{1, 2, 3, 4, 5, 6});
  CHECK(copy_of(xt::transpose(x * 2)) == reals{2, 8, 4, 10, 6, 12});
  CHECK(copy_of(xt::broadcast(xt::view(x, 0), {2, 3})) == reals{1, 2, 3, 1, 2, 3});
  strew::masked_scatter_(x, x > 1, x * 10);
  CHECK(values(x) == reals{1, 10, 20, 30, 40, 50});
  CHECK(values(strew::masked_fill(make({2}), std::vector<bool>{false, true}, 3)) == reals{0, 3});
}

TEST_CASE("a range that cannot be read as const is an input of any kind") {
#if !defined(__clang__) || __clang_major__ > 15 // older ones cannot build libstdc++'s views
  const std::vector<float> numbers{1, -2, 0, -4, 1};
  const auto kept = numbers | std::views::filter([](float n) { return n >= 0; });
  const auto kept_as = [&]<class T>(T /*type*/) {
    return std::remove_const_t<decltype(kept)>(kept) |
           std::views::transform([](float n) { return static_cast<T>(n); });
  };
  const auto mask = kept_as(bool{});
  CHECK(values(strew::index_fill(kept, {0}, 0, 9)) == reals{9, 0, 1});
  CHECK(values(strew::slice_scatter(make({3}), kept, {.axis = 0})) == reals{1, 0, 1});
  CHECK(values(strew::masked_scatter(make({3}), mask, kept)) == reals{1, 0, 0});
  CHECK(values(strew::index_select(numbers, kept_as(int{}))) == reals{-2, 1, -2});
  CHECK(values(strew::bernoulli(kept)) == reals{1, 0, 1});
  CHECK(strew::index_fill_grad(kept, {0, 2}, 0).value == 2);
  CHECK(values(strew::masked_select( // this one cannot be copied either
            std::vector(numbers) | std::views::drop_while([](float n) { return n != 0; }), mask)) ==
        reals{0, 1});
#endif
}

TEST_CASE("an expression whose size overflows is refused before it is evaluated") {
  const std::size_t side = std::size_t{1} << 32;
  CHECK_THROWS_AS(strew::index_fill(xt::broadcast(1.0F, {side, side}), {0}, 0, 1),
                  std::length_error);
}

TEST_CASE("as_xtensor reads and writes a view's elements, and not its gaps") {
  auto x = make<int>({2, 4}, {0, 1, 2, 3, 4, 5, 6, 7});
  auto mirrored = strew::as_xtensor(strew::slice(x, {.axis = 1, .step = -2}));
  CHECK(reals(mirrored.begin(), mirrored.end()) == reals{3, 1, 7, 5});
  CHECK(mirrored(1, 0) == 7);
  mirrored = make<int>({2, 2}, {10, 11, 12, 13});
  CHECK(values(x) == reals{0, 11, 2, 10, 4, 13, 6, 12});
  const xt::xarray<int> sum = strew::as_xtensor(strew::slice(std::as_const(x), {.stop = 1})) + x;
  CHECK(values(sum) == reals{0, 22, 4, 20, 4, 24, 8, 22});
  CHECK(values(strew::index_fill_(strew::as_xtensor(strew::diagonal(x)), {1}, 0, 9)) ==
        reals{0, 9});
  CHECK(strew::as_xtensor(strew::tensor_view<int>()).size() == 0);
}

TEST_CASE("a rank above 16 is refused in the op's name") {
  auto x = make(ints(17, 1));
  CHECK_THROWS_WITH_AS(strew::index_fill_(x, {0}, 0, 1),
                       "index_fill_: rank 17 is above the limit of 16", std::length_error);
  auto deepest = make(ints(16, 2));
  CHECK(strew::index_fill_(xt::transpose(deepest), {1}, 0, 1).data()[1] == 1);
}

TEST_CASE_TEMPLATE("ops move every kind of number", T, bool, std::int8_t, half, bfloat16,
                   std::complex<double>) {
  xt::xarray<T> x = strew::slice_scatter(
      strew::broadcast_to(std::span<const T>(std::array{T{}}), {2, 2}), 0, {.axis = 0});
  strew::diagonal_scatter_(x, 1);
  strew::masked_scatter_(x, bytes{0, 1}, strew::diagonal(x));
  CHECK((x(0, 0) == static_cast<T>(1) && x(0, 1) == x(0, 0) && x(1, 0) == T{}));
}

} // namespace
} // namespace testing
