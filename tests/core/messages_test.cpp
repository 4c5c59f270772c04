#include "support/common.hpp"

namespace testing {
namespace {

using doctest::Contains;

TEST_CASE("a message gives a real number as it was passed") {
  auto x = make({2});
  CHECK_THROWS_WITH(strew::bernoulli_(x, 1.0000000000000002), Contains("is 1.0000000000000002"));
  CHECK_THROWS_WITH(strew::bernoulli_(x, 1.1F), "bernoulli_: p must be in [0, 1], but is 1.1");
  CHECK_THROWS_WITH(strew::normal_(x, 0, -0.123456789012), Contains("is -0.123456789012"));
  CHECK_THROWS_WITH(strew::normal_(x, reals{0, 1e300}, 1),
                    "normal_: mean must be finite, but holds 1e+300, which is inf as a float");
  CHECK_THROWS_WITH(strew::log_normal_(x, 0, 1e-60), Contains("is 1e-60, which is 0 as a float"));
  CHECK_THROWS_WITH(strew::uniform_(x, 0.2F, 0.1F), Contains("are 0.2 and 0.1"));
  CHECK_THROWS_WITH(strew::uniform_(x, 1.00000000001, 1.00000000002),
                    Contains("[1.00000000001, 1.00000000002)"));
  CHECK_THROWS_WITH(strew::index_fill(make<int>({1}), {0}, 0, 2147483648.5),
                    Contains("value 2.1474836485e+09"));
  CHECK_THROWS_WITH(strew::bernoulli_(x, 120000.0), Contains("is 120000"));
  CHECK_THROWS_WITH(strew::bernoulli_(x, -0.00012F), Contains("is -0.00012"));
  CHECK_THROWS_WITH(strew::bernoulli_(x, -1e-45F), Contains("is -1e-45"));
  CHECK_THROWS_WITH(strew::bernoulli_(x, -INFINITY), Contains("is -inf"));
#if __LDBL_MAX_10_EXP__ > 400 && defined(__GLIBCXX__)
  CHECK_THROWS_WITH(strew::index_fill_(x, {0}, 0, 1e400L), Contains("value 1e+400"));
#endif
}

TEST_CASE("a message gives an integer as it was passed") {
  auto x = make({2});
  const Contains given("18446744073709551615");
  CHECK_THROWS_WITH(strew::index_fill_(x, {UINT64_MAX}, 0, 1), given);
  CHECK_THROWS_WITH(strew::index_fill_(x, std::vector{UINT64_MAX}, 0, 1), given);
  CHECK_THROWS_WITH(strew::index_fill_(x, {0}, UINT64_MAX, 1), given);
  CHECK_THROWS_WITH(strew::select(x, 0, UINT64_MAX), given);
  CHECK_THROWS_WITH(strew::permute(x, {UINT64_MAX}), given);
  CHECK_THROWS_WITH(strew::slice_scatter_(x, 1, {UINT64_MAX}, {0}, {1}, {1}), given);
  CHECK_THROWS_WITH(strew::bernoulli(0.5, {UINT64_MAX}), given);
  CHECK_THROWS_WITH(strew::borrow(x.data(), {2}, {UINT64_MAX}), given);
  CHECK_THROWS_WITH(strew::generator(0, UINT64_MAX), given);
  CHECK_THROWS_WITH(strew::index_fill_(x, {INT64_MIN}, 0, 1), Contains("-9223372036854775808"));
  CHECK_THROWS_WITH(strew::slice_scatter_(x, 1, {0}, ints(20, 0), {1}, {1}),
                    "slice_scatter_: starts has more than 16 entries, the limit on rank");
}

} // namespace
} // namespace testing
