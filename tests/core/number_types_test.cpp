// Which types exist depends on the compiler and its -std, so the build matrix runs this with
// several.

#if __has_include(<stdfloat>) && __cplusplus > 202002L
#include <stdfloat>
#endif

#include "support/common.hpp"

namespace testing {
namespace {

/// `T` as an element, a scalar, a parameter, a term of a sum and a sample.
template <class T>
void check_floating_type() {
  std::vector<T> x(2);
  strew::index_fill_(x, {0}, 0, 1.5);
  strew::index_fill_(x, {1}, 0, -INFINITY);
  CHECK(values(x) == reals{1.5, -INFINITY});
  CHECK(values(strew::index_fill(make<int>({1}), {0}, 0, static_cast<T>(3.0F))) == reals{3});
  CHECK_THROWS_WITH(strew::index_fill(make<int>({1}), {0}, 0, x[0]),
                    doctest::Contains("1.5 is not a whole number"));
  CHECK(values(strew::index_fill(make<bfloat16>({1}), {0}, 0, x[1])) == reals{-INFINITY});
  CHECK_THROWS_WITH(strew::bernoulli_(x, x[0]), "bernoulli_: p must be in [0, 1], but is 1.5");
  CHECK_THROWS_WITH(strew::normal_(std::span<float>(), 0, x[1]),
                    "normal_: std must be finite and at least 0, but is -inf");

  strew::bernoulli_(x, 1);
  strew::index_add_(x, ints(4095, 0), 0, 1);
  CHECK(values(x) == reals{4096, 1});
  if constexpr (sizeof(T) <= 8) {
    std::vector<std::conditional_t<sizeof(T) == 8, double, float>> wide(2);
    strew::normal_(wide, strew::generator{1});
    strew::normal_(x, strew::generator{1});
    CHECK(values(x) == reals{static_cast<double>(static_cast<T>(wide[0])),
                             static_cast<double>(static_cast<T>(wide[1]))});
    strew::uniform_(x, 2, 2);
    CHECK(values(x) == reals{2, 2});
  }
}

TEST_CASE("every floating type of the compiler is a number") {
  check_floating_type<long double>();
#if defined(__FLT16_MAX__) && defined(__x86_64__)
  check_floating_type<_Float16>();
#endif
#if defined(__SIZEOF_FLOAT128__) && !defined(__STRICT_ANSI__)
  check_floating_type<__float128>();
#endif
#ifdef __STDCPP_BFLOAT16_T__
  check_floating_type<std::bfloat16_t>();
  check_floating_type<std::float32_t>();
  check_floating_type<std::float64_t>();
  check_floating_type<std::float128_t>();
  const std::vector<std::float32_t> grad{0x1p30F, 1, -0x1p30F};
  CHECK(strew::index_fill_grad(grad, {0, 1, 2}, 0).value == 1); // summed in double
  std::vector<std::complex<std::bfloat16_t>> z(1);
  strew::index_add_(z, ints(4096, 0), 0, std::complex(1.0, 2.0));
  CHECK((z[0].real() == 4096 && z[0].imag() == 8192));
#endif
}

TEST_CASE_TEMPLATE("character types are integers", T, char, char8_t, char16_t, char32_t, wchar_t) {
  std::vector<T> x{1, 0};
  strew::index_add_(x, std::vector<T>(x), 0, 64);
  CHECK(values(x) == reals{65, 64});
  CHECK_THROWS_AS(strew::index_fill_(x, {0}, 0, 1LL << 32), std::invalid_argument);
}

#if defined(__SIZEOF_INT128__) && !defined(__STRICT_ANSI__)
TEST_CASE("128-bit integers keep all their bits") {
  __extension__ using wide = __int128;
  constexpr wide two_to_64 = wide{1} << 64;
  std::vector<wide> x{-1, UINT64_MAX};
  strew::index_add_(x, {0, 1}, 0, std::vector<wide>{0, 1});
  CHECK((x[0] == -1 && x[1] == two_to_64));
  CHECK((strew::index_fill_grad(x, {0, 1}, 0).value == UINT64_MAX));
  CHECK((strew::index_fill(x, {0}, 0, 0x1p100)(0) == wide{1} << 100));
  CHECK_THROWS_AS(strew::index_fill_(x, {0}, 0, 0x1p127), std::invalid_argument);
  CHECK_THROWS_WITH(strew::index_fill(make<int>({1}), {0}, 0, -two_to_64),
                    doctest::Contains("value -18446744073709551616 is outside"));
  // Just above a tie, by a bit that long double would lose.
  CHECK(bfloat16((wide{257} << 100) + 1) == 0x1.02p108F);

  CHECK_THROWS_WITH(strew::index_fill_(x, std::vector{two_to_64}, 0, 1),
                    "index_fill_: index beyond 64 bits is out of range for axis 0 of length 2");
  CHECK_THROWS_AS(strew::index_fill_(x, {0}, -two_to_64, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::borrow(x.data(), {two_to_64 + 1}), std::length_error);
  CHECK_THROWS_AS(strew::generator(1, two_to_64), std::length_error);
  CHECK(strew::slice(x, {.stop = two_to_64}).size() == 2);
}
#endif

} // namespace
} // namespace testing
