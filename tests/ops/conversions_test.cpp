#include "support/allocations.hpp"
#include "support/common.hpp"

#include <bit>
#include <complex>

namespace testing {
namespace {

template <class To, class From>
std::vector<To> written_as(const std::vector<From>& given) {
  std::vector<To> result(given.size());
  strew::slice_scatter_(result, given, {.axis = 0});
  return result;
}

template <class T>
T with_code(unsigned code) {
  T value;
  std::memcpy(static_cast<void*>(&value), &code, sizeof value);
  return value;
}

template <class T>
unsigned code_of(const T& item) {
  return strew::detail::load_element<std::uint16_t>(&item);
}

/// The two formats, by arithmetic on their fields.
template <class T>
struct format {
  static constexpr int fraction_bits = std::is_same_v<T, bfloat16> ? 7 : 10;
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr unsigned infinity = (2U * bias + 1) << fraction_bits;

  /// The code of infinity gives the power of two that would come next.
  static double size_of(unsigned code) {
    const int exponent = static_cast<int>(code >> fraction_bits);
    const unsigned fraction = code & ((1U << fraction_bits) - 1);
    return std::ldexp(fraction + (exponent == 0 ? 0 : 1U << fraction_bits),
                      std::max(exponent, 1) - bias - fraction_bits);
  }

  static double value_of(unsigned code) {
    const unsigned size = code & 0x7FFFU;
    const double beyond = size == infinity ? HUGE_VAL : std::nan("");
    return std::copysign(size < infinity ? size_of(size) : beyond, code >> 15 != 0 ? -1 : 1);
  }

  /// By a search through all codes.
  static unsigned nearest(double value) {
    unsigned below = 0;
    for (unsigned bit = 1U << 14; bit != 0; bit >>= 1) {
      below += below + bit <= infinity && size_of(below + bit) <= std::abs(value) ? bit : 0;
    }
    const double middle = (size_of(below) + size_of(below + 1)) / 2;
    const bool goes_up = below < infinity && (std::abs(value) > middle ||
                                              (std::abs(value) == middle && below % 2 == 1));
    return (below + (goes_up ? 1 : 0)) | (std::signbit(value) ? 0x8000U : 0);
  }
};

template <class T, class From>
int misrounded(const std::vector<From>& given, const auto& exact) {
  const std::vector<T> found = written_as<T>(given);
  int count = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const double value = exact(given[i]);
    const bool is_right = std::isnan(value) ? (code_of(found[i]) & 0x7FFFU) > format<T>::infinity
                                            : code_of(found[i]) == format<T>::nearest(value);
    count += is_right ? 0 : 1;
  }
  return count;
}

TEST_CASE_TEMPLATE("every 16-bit float widens exactly, and rounds once to the other kind", T, half,
                   bfloat16) {
  std::vector<T> all(65536);
  for (unsigned code = 0; code < 65536; ++code) {
    all[code] = with_code<T>(code);
  }
  const auto exact = [](T item) { return format<T>::value_of(code_of(item)); };
  const auto is_same = [&](T item, double wide) {
    return std::isnan(exact(item))
               ? std::isnan(wide)
               : wide == exact(item) && std::signbit(wide) == std::signbit(exact(item));
  };
  CHECK(std::ranges::equal(all, written_as<float>(all), is_same));
  CHECK(std::ranges::equal(all, written_as<double>(all), is_same));
  CHECK(misrounded<std::conditional_t<std::is_same_v<T, half>, bfloat16, half>>(all, exact) == 0);
}

template <class T, class Real>
void check_all_boundaries() {
  using limits = std::numeric_limits<Real>;
  std::vector<Real> given{limits::quiet_NaN(), std::bit_cast<Real>(~strew::detail::bits_of<Real>{}),
                          limits::infinity(), limits::max(), limits::denorm_min()};
  for (unsigned code = 0; code < format<T>::infinity; ++code) {
    const auto middle =
        static_cast<Real>((format<T>::size_of(code) + format<T>::size_of(code + 1)) / 2);
    const Real sign = code % 3 == 0 ? -1 : 1;
    for (const Real size :
         {static_cast<Real>(format<T>::size_of(code)), std::nextafter(middle, Real{0}), middle,
          std::nextafter(middle, limits::max())}) {
      given.push_back(sign * size);
    }
  }
  CHECK(misrounded<T>(given, [](double value) { return value; }) == 0);
}

TEST_CASE_TEMPLATE("floats round once to 16 bits, on both sides of every boundary", T, half,
                   bfloat16) {
  check_all_boundaries<T, float>();
  check_all_boundaries<T, double>();
}

TEST_CASE("values convert within their kind") {
  auto x = make({4});
  CHECK(values(strew::slice_scatter_(x, reals{0.1, 2.5}, {.start = 1, .stop = 3})) ==
        reals{0, 0.1F, 2.5, 0});
  CHECK(values(written_as<half>(reals{2 + 0x1p-10 + 0x1p-35})) == reals{2.001953125});
  CHECK(written_as<float>(reals{-1e300})[0] == -HUGE_VALF);
  CHECK(written_as<std::complex<float>>(reals{1.5})[0] == std::complex<float>(1.5, 0));
  CHECK(written_as<std::complex<float>>(std::vector{std::complex(0.1, 2.0)})[0] ==
        std::complex<float>(0.1F, 2));
  CHECK(values(strew::slice_scatter_(x, std::array{true, false}, {.stop = 2})) ==
        reals{1, 0, 2.5, 0});
}

TEST_CASE("a mask may have any integer type") {
  CHECK(values(strew::masked_fill(make({4}, {1, 2, 3, 4}), ints{0, 1, INT64_MIN, 0}, -9)) ==
        reals{1, -9, -9, 4});
}

TEST_CASE("an integer that is used must fit") {
  std::vector<std::uint8_t> x{1, 2, 3};
  CHECK_THROWS_WITH_AS(
      strew::slice_scatter_(x, ints{7, -1, 7}, {.axis = 0}),
      "slice_scatter_: the element -1 is outside the destination type's range, 0 to 255",
      std::invalid_argument);
  CHECK(x == bytes{1, 2, 3});
  strew::masked_scatter_(x, bytes{0, 1, 0}, ints{255, 256});
  CHECK(x == bytes{1, 255, 3});
  CHECK_THROWS_AS(written_as<std::int64_t>(std::vector{UINT64_MAX}), std::invalid_argument);
}

TEST_CASE("a read that narrows keeps no copy, and a wrong shape is refused at once") {
  const ints table{1, std::int64_t{1} << 40, 3};
  const ints picks(5000, 2);
  std::vector<int> out(5000);
  CHECK(count_allocations([&] { strew::index_select(strew::into(out), table, picks); }) == 0);
  CHECK(out == std::vector<int>(5000, 3));
  const auto endless = strew::broadcast_to(strew::slice(picks, {.stop = 1}), {1 << 30});
  CHECK_THROWS_WITH_AS(strew::index_select(strew::into(out), table, endless),
                       doctest::Contains("out has shape (5000)"), std::invalid_argument);
}

} // namespace
} // namespace testing
