#include "support/common.hpp"

namespace testing {
namespace {

using strew::detail::distribution;

/// Stands in for Philox, to reach what it gives once in billions of draws.
struct chosen_words {
  chosen_words(std::uint64_t /*seed*/, std::uint32_t /*stream*/) {}

  static void fill(strew::detail::domain /*use*/, std::uint64_t /*first*/, std::int64_t groups,
                   std::uint32_t* words) {
    std::fill_n(words, groups * 64, word);
  }
  template <bool Many>
  static void fill_scattered(strew::detail::domain /*use*/, const std::uint32_t* /*low*/,
                             const std::uint32_t* /*high*/, std::int64_t /*count*/,
                             std::uint32_t* words) {
    for (int i = 0; i < 128; ++i) {
      words[i] = static_cast<std::uint32_t>(i % 64 < 16 ? more : more >> 32);
    }
  }
  static std::uint64_t extra(strew::detail::domain /*use*/, std::uint64_t /*counter*/) {
    return more;
  }

  static inline std::uint32_t word = 0;
  static inline std::uint64_t more = 0;
};

template <class T, class Real>
reals run_kernel(auto kernel, Real parameter) {
  const std::vector<Real> first(16, parameter);
  const std::vector<Real> one(16, 1);
  const std::vector<Real> minus_one(16, -1);

  std::vector<T> out(100);
  using strew::detail::bytes_of;
  // The last two are the least and the greatest value of a uniform.
  const strew::detail::parameter_span spans[] = {{bytes_of(first.data()), 0},
                                                 {bytes_of(one.data()), 0},
                                                 {bytes_of(minus_one.data()), 0},
                                                 {bytes_of(one.data()), 0}};
  kernel({bytes_of(out.data()), 100, {0, 0, 0}, spans, nullptr, 100, nullptr, 0, nullptr});
  return values(out);
}

/// What Bernoulli gives if every element's 64-bit word is `k`.
bool bernoulli_of(std::uint64_t k, double p) {
  chosen_words::word = static_cast<std::uint32_t>(k >> 56) * 0x01010101U;
  chosen_words::more = k << 8 | 0xFF;
  const reals drawn = run_kernel<std::uint8_t>(
      STREW_WIDE_KERNEL(
          draw_bernoulli<distribution::bernoulli, std::uint8_t, double, false, chosen_words>),
      p);
  CHECK(drawn == reals(100, drawn[0]));
  return drawn[0] == 1;
}

TEST_CASE("Bernoulli is 1 exactly below ceil(p 2^64)") {
  CHECK(!bernoulli_of(0, 0));
  CHECK(bernoulli_of(UINT64_MAX, 1));
  for (const double p : {0x1p-1000, 0x1p-64, 1e-9, 1.0 / 256, 0.1, 0.5, 255.0 / 256, 1 - 0x1p-53}) {
    CAPTURE(p);
    const auto threshold = static_cast<std::uint64_t>(std::ceil(std::ldexp(p, 64)));
    CHECK(bernoulli_of(0, p));
    CHECK(bernoulli_of(threshold - 1, p));
    CHECK(!bernoulli_of(threshold, p));
    CHECK(!bernoulli_of(UINT64_MAX, p));
  }
}

template <distribution Law, class Real>
reals continuous_of(std::uint32_t word, std::uint64_t more) {
  chosen_words::word = word;
  chosen_words::more = more;
  const auto kernel = STREW_WIDE_KERNEL(draw_continuous<Law, Real, Real, false, chosen_words>);
  return run_kernel<Real>(kernel, Real{Law == distribution::exponential ? 1 : 0});
}

TEST_CASE("all-zero words give the farthest normal, and all-one words a finite one") {
  CHECK(continuous_of<distribution::normal, float>(0, 0)[0] ==
        doctest::Approx(std::sqrt(128 * std::log(2))));
  CHECK(continuous_of<distribution::normal, double>(0, 0)[0] ==
        doctest::Approx(std::sqrt(106 * std::log(2))));
  for (const reals& drawn : {continuous_of<distribution::normal, float>(~0U, ~0ULL),
                             continuous_of<distribution::normal, double>(~0U, ~0ULL)}) {
    CHECK(std::ranges::all_of(drawn, [](double z) { return std::abs(z) < 1e-3; }));
  }
}

TEST_CASE("a float's radius follows its uniform on both sides of the far tail") {
  for (const std::uint32_t word : {0U, 1U, (1U << 20) - 1, 1U << 20, 1U << 31}) {
    const reals z = continuous_of<distribution::normal, float>(word, 0x40000000);
    const double unit = std::ldexp(word + (word < 1U << 20 ? 0.25 : 0), -32);
    CHECK(std::hypot(z[0], z[16]) == doctest::Approx(std::sqrt(-2 * std::log(unit))).epsilon(1e-6));
  }
}

TEST_CASE("both tails of an exponential have all their digits") {
  const auto relative = [](double expected) {
    return doctest::Approx(expected).scale(0).epsilon(1e-6);
  };
  for (const std::uint32_t steps : {0U, 1U, 777U, 1U << 20, (1U << 31) - 1}) {
    const double distance = std::ldexp(steps + 0.5, -32);
    CHECK(continuous_of<distribution::exponential, float>(steps, 0)[0] ==
          relative(-std::log1p(-distance)));
    CHECK(continuous_of<distribution::exponential, float>(steps | 1U << 31, 0)[0] ==
          relative(-std::log(distance)));
  }
  CHECK(continuous_of<distribution::exponential, double>(0, 0)[0] == 0x1p-54);
}

TEST_CASE("the extreme words give the ends of a uniform") {
  CHECK(continuous_of<distribution::uniform, float>(0, 0) == reals(100, -1));
  CHECK(continuous_of<distribution::uniform, float>(~0U, 0) == reals(100, 1 - 0x1p-23));
  CHECK(continuous_of<distribution::uniform, double>(~0U, 0) == reals(100, 1 - 0x1p-51));
}

} // namespace
} // namespace testing
