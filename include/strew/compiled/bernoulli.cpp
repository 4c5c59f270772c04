// The kernels of `bernoulli` for a scalar probability, or a tensor of doubles.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_coin<samples, distribution::bernoulli, double>());

} // namespace strew::inline STREW_RELEASE::detail
