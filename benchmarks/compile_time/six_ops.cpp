#if __has_include(<xtensor/xarray.hpp>)
#include <xtensor/xarray.hpp>
#else
#include <xtensor/containers/xarray.hpp>
#endif

#include <strew/strew.hpp>

int main() {
  using shape_type = xt::xarray<float>::shape_type;
  const shape_type shape{4, 4};
  xt::xarray<float> x(shape, 0.0F);
  const xt::xarray<bool> mask(shape, false);
  const xt::xarray<float> value(shape_type{1}, 1.0F);
  strew::masked_scatter_(x, mask, value);
  const auto sliced = strew::slice_scatter(x, value, {.axis = 1, .start = 2, .stop = 4});
  strew::index_fill_(x, {1, 2}, 0, 3);
  const auto crossed = strew::diagonal_scatter(x, value);
  strew::bernoulli_(x, 0.3);
  strew::log_normal_(x);
}
