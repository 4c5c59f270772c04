#include "support/common.hpp"

namespace testing {
namespace {

using bfloat16_limits = std::numeric_limits<bfloat16>;

TEST_CASE("the lowest bfloat16 masks attention scores") {
  std::vector<bfloat16> scores(2, 1.0F);
  strew::masked_fill_(scores, bytes{0, 1}, bfloat16_limits::lowest());
  CHECK(values(scores) == reals{1, -255 * 0x1p120});
}

TEST_CASE("bfloat16's limits are those of its values") {
  std::vector<double> positive; // rises with the code
  for (std::uint16_t code = 1; std::isfinite(std::bit_cast<bfloat16>(code)); ++code) {
    positive.push_back(std::bit_cast<bfloat16>(code));
  }
  using limits = bfloat16_limits;
  CHECK(limits::max() == positive.back());
  CHECK(limits::lowest() == -positive.back());
  CHECK(limits::denorm_min() == positive.front());
  CHECK(limits::min() == *std::ranges::lower_bound(positive, std::numeric_limits<float>::min()));
  CHECK(limits::epsilon() == *std::ranges::upper_bound(positive, 1.0) - 1);
  CHECK(limits::epsilon() == std::ldexp(1, 1 - limits::digits));
  CHECK(limits::round_error() == 0.5F);
  CHECK(limits::infinity() == INFINITY);
  CHECK(std::isnan(limits::quiet_NaN()));
  CHECK((std::bit_cast<std::uint16_t>(limits::quiet_NaN()) & 0x40) != 0);
  const auto signaling = std::bit_cast<std::uint16_t>(limits::signaling_NaN());
  CHECK((signaling > 0x7F80 && signaling < 0x7FC0));
  CHECK(limits::digits10 == std::floor((limits::digits - 1) * std::log10(2)));
  CHECK(limits::max_digits10 == std::ceil(limits::digits * std::log10(2) + 1));
  CHECK(limits::min_exponent == std::ilogb(limits::min()) + 1);
  CHECK(limits::max_exponent == std::ilogb(limits::max()) + 1);
  CHECK(limits::min_exponent10 == std::ceil(std::log10(limits::min())));
  CHECK(limits::max_exponent10 == std::floor(std::log10(limits::max())));
  static_assert(limits::is_specialized && limits::is_signed && limits::is_bounded);
  static_assert(!limits::is_integer && !limits::is_exact && !limits::is_modulo &&
                !limits::is_iec559);
  static_assert(limits::has_infinity && limits::has_quiet_NaN && limits::has_signaling_NaN);
  static_assert(limits::radix == 2 && limits::round_style == std::round_to_nearest);
  static_assert(std::numeric_limits<const bfloat16>::max() > 3e38F);
}

} // namespace
} // namespace testing
