#pragma once

#include <algorithm>
#include <array>

#include <strew/strew.hpp>

/// Whether the six ops give what they should. Each file that includes this has a copy of its own.
static bool six_ops_work() {
  std::array<float, 256> data{};
  std::array<float, 256> noise{};
  std::array<bool, 256> mask{};
  const auto x = strew::borrow(data.data(), {16, 16});
  strew::bernoulli_(mask, 1, strew::generator{1});
  strew::log_normal_(noise, strew::generator{1});
  strew::masked_scatter_(data, mask, noise);
  strew::slice_scatter_(x, -1, {.stop = 2});
  strew::index_fill_(x, {3}, 0, -1);
  strew::diagonal_scatter_(x, -1);
  return std::count(data.begin(), data.end(), -1) == 3 * 16 + 13 && data[254] == noise[254] &&
         noise[254] > 0;
}
