// six_ops.cpp without the strew include and calls.

#if __has_include(<xtensor/xarray.hpp>)
#include <xtensor/xarray.hpp>
#else
#include <xtensor/containers/xarray.hpp>
#endif

int main() {
  using shape_type = xt::xarray<float>::shape_type;
  const shape_type shape{4, 4};
  xt::xarray<float> x(shape, 0.0F);
  const xt::xarray<bool> mask(shape, false);
  const xt::xarray<float> value(shape_type{1}, 1.0F);
}
