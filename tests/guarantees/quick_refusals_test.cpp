#include <tuple>

#include "support/common.hpp"
#include "support/guarded_memory.hpp"

namespace testing {
namespace {

TEST_CASE("a repeated mask is counted once") {
  constexpr std::int64_t side = 1 << 22; // row by row, this would take hours
  const float item = 0;
  const auto x = strew::borrow(&item, {side, 1}, {0, 0});
  const bytes mask(side, 1);
  CHECK_THROWS_WITH(
      strew::masked_scatter(x, mask, make({3})),
      "masked_scatter: mask (4194304) selects 17592186044416 elements, but value (3) has 3");
  auto out = make({3});
  CHECK_THROWS_AS(strew::masked_select(strew::into(out), x, mask), std::invalid_argument);
}

TEST_CASE("an expression is evaluated once, and only for a call whose shapes fit") {
  auto x = make({4});
  int evaluated = 0;
  const auto counted = xt::make_lambda_xfunction([&](float item) { return ++evaluated, item; }, x);
  auto other = make({5});
  CHECK_THROWS_AS(strew::slice_scatter_(other, counted, {.axis = 0}), std::invalid_argument);
  CHECK_THROWS_AS(strew::index_fill(counted, {0}, 1, 0), std::out_of_range);
  CHECK_THROWS_AS(strew::normal_(other, counted, 1), std::invalid_argument);
  CHECK(evaluated == 0);
  std::ignore = strew::masked_scatter_grad(counted, {4}, bytes{1, 0, 0, 1}, {2});
  CHECK(evaluated == 4);
}

TEST_CASE("what shapes and scalars can refuse reads no element") {
  const guarded_memory memory(1);
  const auto unreadable = [&]<class T>(T /*type*/) {
    return strew::borrow(reinterpret_cast<const T*>(memory.end()), {4});
  };
  const auto mask = unreadable(bool{});
  const auto index = unreadable(std::int64_t{});
  const auto floats = unreadable(float{});
  auto x = make({4});
  auto other = make({5});
  const auto repeats = strew::borrow(x.data(), {4}, {0});
  using refusal = std::invalid_argument;

  CHECK_THROWS_AS(strew::masked_scatter_(repeats, mask, floats), refusal);
  CHECK_THROWS_AS(strew::masked_scatter(strew::into(other), x, mask, floats), refusal);
  CHECK_THROWS_AS(strew::index_fill_(repeats, index, 0, 1), refusal);
  CHECK_THROWS_AS(strew::index_copy_(x, index, 0, other), refusal);
  CHECK_THROWS_AS(strew::index_add(strew::into(other), x, index, 0, 1), refusal);
  CHECK_THROWS_AS(strew::index_select(strew::into(other), x, index), refusal);
  CHECK_THROWS_AS(strew::bernoulli_(repeats, floats), refusal);
  CHECK_THROWS_AS(strew::normal_(x, floats, -1), refusal);
  CHECK_THROWS_AS(strew::normal_(x, floats, other), refusal);
}

} // namespace
} // namespace testing
