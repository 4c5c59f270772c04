#include <map>
#include <numbers>

#include "support/common.hpp"

namespace testing {
namespace {

// Seeds are fixed. Each bound is about 5 standard errors, so any other seed should pass too.

constexpr std::int64_t sample_size = 1 << 18;

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

bool plausible_count(double found, double trials, double p) {
  return std::abs(found - trials * p) <= 5 * std::sqrt(trials * p * (1 - p)) + 1;
}

/// The Kolmogorov-Smirnov test, where a sample stands for the values within `relative` of it.
void check_fit(reals sample, double relative, const std::function<double(double)>& cdf) {
  std::ranges::sort(sample);
  const auto n = static_cast<double>(sample.size());
  double distance = 0;
  double below = 0;
  for (const double x : sample) {
    const double slack = std::abs(x) * relative;
    distance = std::max({distance, cdf(x - slack) - below / n, (below + 1) / n - cdf(x + slack)});
    ++below;
  }
  CHECK(distance * std::sqrt(n) < 2.7);
}

/// Pearson's r, in standard errors.
double correlation(std::span<const double> a, std::span<const double> b) {
  const auto n = static_cast<double>(a.size());
  const auto covariance = [n](std::span<const double> x, std::span<const double> y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) -
           std::accumulate(x.begin(), x.end(), 0.0) * std::accumulate(y.begin(), y.end(), 0.0) / n;
  };
  return std::abs(covariance(a, b)) / std::sqrt(covariance(a, a) * covariance(b, b)) * std::sqrt(n);
}

TEST_CASE_TEMPLATE("samples fit their distributions", T, half, bfloat16, float, double) {
  const double rounding = sizeof(T) > 2 ? 0 : 0x1p-8 / (std::is_same_v<T, half> ? 8 : 1);
  strew::generator gen{2024};
  check_fit(values(strew::normal<T>(1, 3, {sample_size}, gen)), rounding,
            [](double x) { return normal_cdf((x - 1) / 3); });
  check_fit(values(strew::log_normal<T>(-1.2, 1.2, {sample_size}, gen)), rounding,
            [](double x) { return normal_cdf((std::log(x) + 1.2) / 1.2); });
  check_fit(values(strew::uniform<T>(-2, 6, {sample_size}, gen)), 2 * rounding,
            [](double x) { return (x + 2) / 8; });
}

TEST_CASE_TEMPLATE("exponentials and truncated normals fit, also far out", T, float, double) {
  strew::generator gen{2025};
  check_fit(values(strew::exponential<T>(3, {sample_size}, gen)), 0,
            [](double x) { return -std::expm1(-3 * x); });
  for (const auto& bounds : {std::array{-2.0, 2.0}, {0.5, 1.0}, {-0.1, 3.0}, {30.0, 1e30}}) {
    const auto beyond = [](double x) { return normal_cdf(-x); };
    check_fit(values(strew::truncated_normal<T>(0, 1, bounds[0], bounds[1], {sample_size}, gen)), 0,
              [&](double x) {
                return (beyond(bounds[0]) - beyond(x)) / (beyond(bounds[0]) - beyond(bounds[1]));
              });
  }
}

TEST_CASE_TEMPLATE("gamma samples fit where the distribution has a closed form", T, float, double) {
  strew::generator gen{2026};
  const auto drawn = [&](double concentration) {
    return values(strew::gamma<T>(concentration, 4, {sample_size}, gen));
  };
  check_fit(drawn(0.5), 0, [](double x) { return std::erf(std::sqrt(x / 4)); });
  check_fit(drawn(1), 0, [](double x) { return -std::expm1(-x / 4); });
  check_fit(drawn(2), 0, [](double x) { return 1 - (1 + x / 4) * std::exp(-x / 4); });
}

TEST_CASE_TEMPLATE("beta and Dirichlet samples fit where they have a closed form", T, float,
                   double) {
  strew::generator gen{2029};
  const auto drawn = [&](double a, double b) {
    const auto rows = strew::dirichlet<T>(reals{b / 2, 0, a, b / 2}, {sample_size, 4}, gen);
    return std::array{values(strew::beta<T>(a, b, {sample_size}, gen)),
                      values(strew::select(rows, 1, 2))};
  };
  for (const double a : {0.1, 1.0, 700.0}) {
    for (const reals& sample : drawn(a, 1)) {
      check_fit(sample, 0, [=](double x) { return std::pow(x, a); });
    }
  }
  for (const reals& sample : drawn(1e-30, 3e-30)) {
    CHECK(plausible_count(static_cast<double>(std::ranges::count(sample, 1)), sample_size, 0.25));
    CHECK(std::ranges::count(sample, 1) + std::ranges::count(sample, 0) == sample_size);
  }
}

TEST_CASE("each token has its probability, by search and by rejection") {
  const reals weights{1, 8, 3, 0, 3, 5, 0.5, 2};
  std::vector<float> logits;
  for (const double weight : weights) {
    logits.push_back(weight > 0 ? static_cast<float>(std::log(weight) / 2) : -1e30F);
  }
  strew::generator gen{2030};
  const std::map<double, strew::sampling_options> by_least{
      {0, {0.5}}, {2, {0.5, 5}}, {3, {0.5, 0, 0.6}}, {5, {0.5, 0, 0.4}}, {1, {0.5, 0, 0.999, 0.1}}};
  for (const auto& [least, options] : by_least) {
    reals kept = weights;
    std::ranges::replace_if(kept, [cut = least](double weight) { return weight < cut; }, 0);
    const auto tokens = strew::categorical(
        strew::borrow(logits.data(), {sample_size / 4, 8}, {0, 1}), options, gen);
    for (std::size_t token = 0; token < kept.size(); ++token) {
      CHECK(plausible_count(static_cast<double>(std::ranges::count(tokens, token)),
                            static_cast<double>(tokens.size()),
                            kept[token] / std::accumulate(kept.begin(), kept.end(), 0.0)));
    }
  }
}

/// `log_chance(k)` is the logarithm of the probability of k.
void check_counts(const xt::xarray<std::int64_t>& drawn, const auto& log_chance) {
  reals found(static_cast<std::size_t>(std::ranges::max(drawn)) + 1);
  for (const std::int64_t count : drawn) {
    ++found.at(static_cast<std::size_t>(count));
  }
  for (std::size_t k = 0; k < found.size(); ++k) {
    CHECK(plausible_count(found[k], sample_size, std::exp(log_chance(static_cast<double>(k)))));
  }
}

TEST_CASE("each count has its probability, by either method") {
  strew::generator gen{2027};
  for (const double rate : {0.1, 31.9, 32.0, 500.5}) {
    check_counts(strew::poisson(rate, {sample_size}, gen),
                 [&](double k) { return k * std::log(rate) - rate - std::lgamma(k + 1); });
  }
  for (const auto& trials : {std::array{1.0, 0.2}, {63, 0.5}, {64, 0.5}, {50, 0.9}, {1000, 0.7}}) {
    check_counts(strew::binomial(trials[0], trials[1], {sample_size}, gen), [&](double k) {
      const auto [n, p] = trials;
      return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) + k * std::log(p) +
             (n - k) * std::log1p(-p);
    });
  }
}

TEST_CASE("counts near 2^50 keep their shape") {
  strew::generator gen{2028};
  check_fit(values(strew::poisson(0x1p50, {sample_size}, gen)), 0,
            [](double x) { return normal_cdf((x - 0x1p50) / 0x1p25); });
  check_fit(values(strew::binomial(0x1p50, 0.5, {sample_size}, gen)), 0,
            [](double x) { return normal_cdf((x - 0x1p49) / 0x1p24); });
}

TEST_CASE("integers have no modulo bias") {
  const auto drawn = strew::randint(0, 200000000, {sample_size}, strew::generator{3});
  const auto low = std::ranges::count_if(drawn, [](std::int64_t x) { return x < 94967296; });
  CHECK(plausible_count(static_cast<double>(low), sample_size, 94967296 / 2e8));
}

TEST_CASE("all permutations are as likely") {
  strew::generator gen{4};
  std::map<std::vector<std::int64_t>, double> counts;
  std::vector<std::int64_t> order(3);
  for (int round = 0; round < 60000; ++round) {
    strew::randperm_(order, gen);
    ++counts[order];
  }
  CHECK(counts.size() == 6);
  for (const auto& [found, count] : counts) {
    CHECK(plausible_count(count, 60000, 1.0 / 6));
  }
}

TEST_CASE("weights that would stall a float sum get their share") {
  std::vector<float> weights((1 << 22) + 1, 0x1p-26F);
  weights[0] = 1;
  const auto drawn = strew::multinomial(weights, 50000, true, strew::generator{5});
  CHECK(plausible_count(static_cast<double>(std::ranges::count(drawn, 0)), 50000, 16.0 / 17));
}

TEST_CASE("tiny and huge weights keep their proportions") {
  for (const double unit : {0x1p-795, 0x1p-799, 0x1p-1020, 0x1p1022}) {
    reals weights(600);
    weights[0] = weights[16] = unit;
    weights[599] = 2 * unit;
    const auto drawn = strew::multinomial(weights, 10000, true, strew::generator{6});
    CHECK(plausible_count(static_cast<double>(std::ranges::count(drawn, 0)), 10000, 0.25));
    CHECK(plausible_count(static_cast<double>(std::ranges::count(drawn, 599)), 10000, 0.5));
  }
}

TEST_CASE_TEMPLATE("both normal tails have their mass", T, half, bfloat16, float, double) {
  constexpr std::int64_t count = 1 << 22;
  const auto z = strew::normal<T>(0, 1, {count}, strew::generator{11});
  const reals sample(z.begin(), z.end());
  for (const double edge : {2.5, 3.5, 4.25}) {
    // Rounding moves what lies just inside the edge onto it.
    const double half_step =
        sizeof(T) > 2 ? 0 : std::ldexp(1, std::ilogb(edge) - (std::is_same_v<T, half> ? 11 : 8));
    for (const double sign : {1, -1}) {
      const auto beyond = std::ranges::count_if(sample, [&](double x) { return sign * x >= edge; });
      CHECK(plausible_count(static_cast<double>(beyond), count, normal_cdf(half_step - edge)));
    }
  }
}

TEST_CASE("Bernoulli gives ones at the rate p, also where ties decide") {
  strew::generator gen{5};
  for (const double p : {0.0, 1e-4, 0.002, 0.1, 0.5, 0.998, 1.0}) {
    const auto drawn = strew::bernoulli(p, {1 << 22}, gen);
    CHECK(plausible_count(static_cast<double>(std::count(drawn.begin(), drawn.end(), true)),
                          1 << 22, p));
  }
}

TEST_CASE("a float tensor p of 1e-9 is not rounded up") {
  const std::vector<float> p(1 << 20, 1e-9F);
  bytes drawn(p.size());
  strew::generator gen{6};
  std::size_t ones = 0;
  for (int round = 0; round < 256; ++round) {
    strew::bernoulli_(drawn, p, gen);
    ones += std::memchr(drawn.data(), 1, drawn.size()) != nullptr ? 1U : 0U;
  }
  CHECK(ones <= 4); // 0.27 are expected; a 24-bit uniform would give 16
}

TEST_CASE_TEMPLATE("no two lanes, positions, seeds, streams or distributions are correlated", T,
                   half, bfloat16, float, double) {
  constexpr std::int64_t count = 1 << 16;
  std::vector<reals> samples;
  for (const auto& gen : {strew::generator{8}, strew::generator{9},
                          strew::generator{8 + (1LL << 32)}, strew::generator{8, 1}}) {
    samples.push_back(values(strew::normal<T>(0, 1, {count}, strew::generator(gen))));
    samples.push_back(values(strew::uniform<T>(-1, 1, {count}, strew::generator(gen))));
    samples.push_back(values(strew::bernoulli<T>(0.3, {count}, strew::generator(gen))));
  }
  // The two halves of a Box-Muller pair share a radius, so a fault there would show in their sizes.
  for (const std::size_t signed_sample : {0U, 1U}) {
    samples.push_back(samples[signed_sample]);
    std::ranges::transform(samples.back(), samples.back().begin(), [](double x) { return x * x; });
  }
  double worst = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::span<const double> sample = samples[i];
    for (const std::size_t lag : {1U, 2U, 4U, 8U, 16U, 32U, 48U, 64U, 256U, 512U, 2048U}) {
      worst = std::max(worst, correlation(sample.subspan(lag), sample.first(sample.size() - lag)));
    }
    for (std::size_t j = 0; j < i; ++j) {
      worst = i == j + 12 ? worst : std::max(worst, correlation(sample, samples[j]));
    }
  }
  CHECK(worst < 5);
}

} // namespace
} // namespace testing
