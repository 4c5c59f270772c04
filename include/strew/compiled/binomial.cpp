// The kernels of `binomial`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::binomial>());
static_assert(provide<checks_together<distribution::binomial, double>>());
} // namespace strew::inline STREW_RELEASE::detail
