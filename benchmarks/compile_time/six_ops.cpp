#include <strew/strew.hpp>

void six_ops(xt::xarray<float>& x, const xt::xarray<bool>& mask, const xt::xarray<float>& value) {
  strew::masked_scatter_(x, mask, value);
  strew::slice_scatter_(x, value, {.axis = 1, .start = 2});
  strew::index_fill_(x, {1, 2}, 0, 3);
  strew::diagonal_scatter_(x, value);
  strew::bernoulli_(x, 0.3);
  strew::log_normal_(x);
}
