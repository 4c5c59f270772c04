// The kernels of `bernoulli`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(reals.for_each([]<class T> {
  return provide_law<distribution::bernoulli, T, float>() &&
         provide_law<distribution::bernoulli, T, double>();
}));

} // namespace strew::inline STREW_RELEASE::detail
