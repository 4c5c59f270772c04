#include "support/common.hpp"

namespace testing {
namespace {

using strew::float16_format;

/// Checks every finite code against the format's definition, and rounding on both sides of every
/// tie.
template <float16_format Format>
void check_format(int fraction_bits, int bias) {
  const auto value_of = [&](int code) {
    const int exponent = code >> fraction_bits;
    const int digits = code % (1 << fraction_bits) + (exponent == 0 ? 0 : 1 << fraction_bits);
    return std::ldexp(digits, std::max(exponent, 1) - bias - fraction_bits);
  };
  const auto encoded = strew::detail::encode<Format>;
  const int infinity = 0x7FFF >> fraction_bits << fraction_bits;
  int wrong = 0;
  for (int code = 0; code < infinity; ++code) {
    const auto value = static_cast<float>(value_of(code));
    const auto tie = static_cast<float>((value_of(code) + value_of(code + 1)) / 2);
    const bool right =
        strew::detail::decode<Format>(static_cast<std::uint16_t>(code | 0x8000)) == -value &&
        encoded(value) == code && encoded(-value) == (code | 0x8000) &&
        encoded(tie) == code + code % 2 && encoded(std::nextafter(tie, 0.0F)) == code &&
        encoded(std::nextafter(tie, INFINITY)) == code + 1;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(encoded(INFINITY) == infinity);
  CHECK(std::isnan(strew::detail::decode<Format>(encoded(std::bit_cast<float>(0x7F800001U)))));
}

TEST_CASE("binary16 converts as IEEE 754 says") { check_format<float16_format::binary16>(10, 15); }

TEST_CASE("bfloat16 converts as IEEE 754 would say") {
  check_format<float16_format::bfloat16>(7, 127);
  static_assert(std::is_trivial_v<bfloat16> && sizeof(bfloat16) == 2);
}

TEST_CASE("a long double beside a tie is rounded once") {
  for (const long double sign : {1.0L, -1.0L}) {
    CHECK(static_cast<long double>(bfloat16(sign * (0x1.01p0L + 0x1p-40L))) == sign * 0x1.02p0L);
    CHECK(static_cast<long double>(bfloat16(sign * (0x1.03p0L - 0x1p-40L))) == sign * 0x1.02p0L);
  }
}

} // namespace
} // namespace testing
