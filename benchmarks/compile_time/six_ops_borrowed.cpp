// The calls of six_ops.cpp, without xtensor.

#include <strew/base.hpp>

void six_ops_borrowed(float* memory, float* spare, const bool* flags, const float* numbers,
                      int side) {
  const auto x = strew::borrow(memory, {side, side});
  const auto out = strew::borrow(spare, {side, side});
  const auto value = strew::borrow(numbers, {side});
  strew::masked_scatter_(x, strew::borrow(flags, {side, side}), value);
  strew::slice_scatter(strew::into(out), x, value, {.start = 2, .stop = side});
  strew::index_fill_(x, {1, 2}, 0, 3);
  strew::diagonal_scatter(strew::into(out), x, value);
  strew::bernoulli_(x, 0.3);
  strew::log_normal_(x);
}
