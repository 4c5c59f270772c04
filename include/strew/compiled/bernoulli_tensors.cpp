// The kernels of `bernoulli` for a tensor of floats or narrower ones.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_coin<samples, distribution::bernoulli, float>());

} // namespace strew::inline STREW_RELEASE::detail
