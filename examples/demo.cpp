// A tour of the six ops, then their speed beside the loops that one would write by hand.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include <strew/strew.hpp>

namespace {

using matrix = xt::xarray<float>;

void print_row(const matrix& m, std::size_t row) {
  for (std::size_t column = 0; column < m.shape(1); ++column) {
    std::printf("%6.*f", m(row, column) == std::floor(m(row, column)) ? 0 : 2, m(row, column));
  }
}

/// Prints a small matrix before and after `op`.
void show(const char* call, const auto& op) {
  const matrix before{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
  matrix after = before;
  op(after);
  std::printf("%s\n", call);
  for (std::size_t row = 0; row < before.shape(0); ++row) {
    print_row(before, row);
    std::printf("%8s", row == 1 ? "->" : "");
    print_row(after, row);
    std::printf("\n");
  }
  std::printf("\n");
}

// Prints the very code that it runs.
#define SHOW(...) show(#__VA_ARGS__, [&](matrix& x) { __VA_ARGS__; })

void tour() {
  const matrix values{-1, -2, -3, -4};
  strew::generator gen{42};
  std::printf("values = {-1, -2, -3, -4}, gen = strew::generator{42}\n\n");
  SHOW(strew::masked_scatter_(x, x > 6 && x < 11, values));
  SHOW(strew::slice_scatter_(x, values, {.axis = 0, .step = 2}));
  SHOW(strew::index_fill_(x, {0, -1}, 1, 0));
  SHOW(strew::diagonal_scatter_(x, 0, 1));
  SHOW(strew::bernoulli_(x, 0.5, gen));
  SHOW(strew::log_normal_(x, 0.0, 0.5, gen));
}

double best_milliseconds(const auto& work) {
  double best = INFINITY;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count());
  }
  return best;
}

void race(const char* job, const auto& with_strew, const auto& by_hand) {
  const double ours = best_milliseconds(with_strew);
  const double plain = best_milliseconds(by_hand);
  std::printf("%-36s%8.2f ms%10.2f ms%9.1fx\n", job, ours, plain, plain / ours);
}

double mean(const auto& values) { return xt::mean(xt::adapt(values))(); }

/// Returns whether strew and the plain loops agree.
bool timings() {
  constexpr std::size_t size = 1'000'000;
  strew::generator gen{42};
  std::mt19937 engine{42};
  std::printf("Backend: %s. One thread, %zu elements, best of 5.\n\n",
              std::string(strew::active_backend()).c_str(), size);
  std::printf("%-36s%11s%13s%10s\n", "", "strew", "plain loop", "speed-up");

  std::vector<std::uint8_t> mask(size);
  std::vector<std::uint8_t> plain_mask(size);
  std::bernoulli_distribution coin(0.5);
  race(
      "bernoulli_, p = 0.5", [&] { strew::bernoulli_(mask, 0.5, gen); },
      [&] { std::ranges::generate(plain_mask, [&] { return coin(engine); }); });

  std::vector<float> values(size);
  std::vector<float> plain_values(size);
  std::lognormal_distribution<float> log_normal(0, 1);
  race(
      "log_normal_, float", [&] { strew::log_normal_(values, 0.0, 1.0, gen); },
      [&] { std::ranges::generate(plain_values, [&] { return log_normal(engine); }); });

  std::vector<float> x(size);
  std::vector<float> plain_x(size);
  race(
      "masked_scatter_, float, half true", [&] { strew::masked_scatter_(x, mask, values); },
      [&] {
        for (std::size_t i = 0, next = 0; i < size; ++i) {
          // A branch on a random mask would make this several times slower.
          plain_x[i] = std::array{plain_x[i], values[next]}[mask[i]];
          next += mask[i];
        }
      });

  return x == plain_x && std::abs(mean(mask) - mean(plain_mask)) < 0.005 &&
         std::abs(mean(values) - mean(plain_values)) < 0.03;
}

} // namespace

int main() {
  tour();
  if (!timings()) {
    std::printf("FAILED: strew and the plain loops disagree\n");
    return EXIT_FAILURE;
  }
}
