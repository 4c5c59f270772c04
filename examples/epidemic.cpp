// An epidemic in many towns, day by day: people are susceptible, then infected, then recovered.
// As the towns grow, chance matters less, and each follows the model's mean-field limit.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

#include <strew/base.hpp>

#include "check.hpp"

namespace {

constexpr std::size_t towns = 200;
constexpr int days = 60;
constexpr double first_share = 0.01; // of a town, who are infected on the first day
constexpr double recovery = 0.1;     // the chance that an infection ends on a day

/// That a susceptible person is infected on a day.
double risk(double contacts, double infected_share) {
  return -std::expm1(-contacts * infected_share);
}

/// The share who were never infected, if every count is its mean.
double mean_field(double contacts) {
  double susceptible = 1 - first_share;
  double infected = first_share;
  for (int day = 0; day < days; ++day) {
    const double infections = susceptible * risk(contacts, infected);
    susceptible -= infections;
    infected += infections - infected * recovery;
  }
  return susceptible;
}

/// The root mean square distance of the towns from their limits.
double distance_from_limit(std::int64_t people) {
  const auto size = static_cast<double>(people);
  strew::generator gen{2024};
  std::vector<double> contacts(towns);
  strew::gamma_(contacts, 9, 0.04, gen);

  std::vector<std::int64_t> infected(towns);
  strew::poisson_(infected, first_share * size, gen);
  std::vector<std::int64_t> susceptible(towns);
  std::ranges::transform(infected, susceptible.begin(), [&](std::int64_t n) { return people - n; });

  std::vector<double> risks(towns);
  std::vector<std::int64_t> infections(towns);
  for (int day = 0; day < days; ++day) {
    for (std::size_t town = 0; town < towns; ++town) {
      risks[town] = risk(contacts[town], static_cast<double>(infected[town]) / size);
    }
    strew::binomial_(infections, susceptible, risks, gen);
    strew::binomial_(infected, infected, 1 - recovery, gen); // those who stay infected
    for (std::size_t town = 0; town < towns; ++town) {
      susceptible[town] -= infections[town];
      infected[town] += infections[town];
    }
  }

  double squares = 0;
  for (std::size_t town = 0; town < towns; ++town) {
    squares +=
        std::pow(static_cast<double>(susceptible[town]) / size - mean_field(contacts[town]), 2);
  }
  return std::sqrt(squares / towns);
}

} // namespace

int main() {
  const double small = distance_from_limit(10'000);
  const double large = distance_from_limit(100'000'000);
  std::printf("distance from the mean-field limit: %.2g with 10^4 people, %.2g with 10^8\n", small,
              large);
  check(large < 1e-3, "large towns follow the limit");
  check(small / large > 50 && small / large < 200,
        "the distance falls with the square root of the size");
}
