// Prices a European call by Monte Carlo, and compares that with the Black-Scholes formula.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <numbers>
#include <vector>

#include <strew/base.hpp>

#include "check.hpp"

namespace {

constexpr double spot = 100;
constexpr double strike = 105;
constexpr double interest = 0.03;
constexpr double volatility = 0.2; // the option runs for one year
constexpr std::size_t paths = 1 << 18;

double black_scholes() {
  const auto normal_cdf = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  const double d1 = (std::log(spot / strike) + interest) / volatility + volatility / 2;
  return spot * normal_cdf(d1) - strike * std::exp(-interest) * normal_cdf(d1 - volatility);
}

struct estimate {
  double price;
  double standard_error;
};

estimate simulate(std::size_t paths_at_once) {
  strew::generator gen{2024};
  std::vector<double> final_prices(paths_at_once);
  double sum = 0;
  double squares = 0;
  for (std::size_t done = 0; done < paths; done += paths_at_once) {
    strew::log_normal_(final_prices, std::log(spot) + interest - volatility * volatility / 2,
                       volatility, gen);
    for (const double price : final_prices) {
      const double payoff = std::exp(-interest) * std::max(price - strike, 0.0);
      sum += payoff;
      squares += payoff * payoff;
    }
  }
  const double mean = sum / paths;
  return {mean, std::sqrt((squares / paths - mean * mean) / paths)};
}

} // namespace

int main() {
  const auto [price, standard_error] = simulate(4096);
  std::printf("Monte Carlo %.3f +- %.3f, Black-Scholes %.3f\n", price, standard_error,
              black_scholes());
  check(std::abs(price - black_scholes()) < 4 * standard_error, "they agree");
  check(simulate(256).price == price, "the size of a block does not change the answer");
}
