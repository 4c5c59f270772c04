// The baseline for compile time.

#if __has_include(<xtensor/xarray.hpp>)
#include <xtensor/xarray.hpp>
#else
#include <xtensor/containers/xarray.hpp>
#endif

xt::xarray<float> doubled(const xt::xarray<float>& x) { return x + x; }
