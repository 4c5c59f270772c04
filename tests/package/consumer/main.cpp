// Runs the six ops, and prints strew's version if all are right.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <strew/strew.hpp>

namespace {

void check(bool holds, const char* op) {
  if (!holds) {
    std::fprintf(stderr, "%s is wrong\n", op);
    std::exit(EXIT_FAILURE);
  }
}

} // namespace

int main() {
  using matrix = xt::xarray<float>;
  matrix x{{1, 2}, {3, 4}};

  strew::masked_scatter_(x, x > 2, std::vector<float>{5, 6});
  check(x == matrix{{1, 2}, {5, 6}}, "masked_scatter");
  strew::slice_scatter_(x, 7, {.axis = 1, .start = 1});
  check(x == matrix{{1, 7}, {5, 7}}, "slice_scatter");
  strew::index_fill_(x, {-1}, 0, 8);
  check(x == matrix{{1, 7}, {8, 8}}, "index_fill");
  check(strew::diagonal_scatter(x, 0) == matrix{{0, 7}, {8, 0}}, "diagonal_scatter");

  // Both limits are more than five standard errors wide.
  strew::generator gen{42};
  const auto coins = strew::bernoulli<float>(0.25, {10000}, gen);
  check(std::abs(xt::mean(coins)() - 0.25) < 0.025, "bernoulli");
  const auto sizes = strew::log_normal<float>(1.0, 0.5, {10000}, gen);
  check(std::abs(xt::mean(xt::log(sizes))() - 1.0) < 0.03, "log_normal");

  std::printf("%d.%d.%d\n", STREW_VERSION_MAJOR, STREW_VERSION_MINOR, STREW_VERSION_PATCH);
}
