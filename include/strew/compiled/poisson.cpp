// The kernels of `poisson`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::poisson>());
static_assert(provide<checks_together<distribution::poisson, double>>());

} // namespace strew::inline STREW_RELEASE::detail
