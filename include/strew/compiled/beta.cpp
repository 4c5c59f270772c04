// The kernels of `beta`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::beta>());

} // namespace strew::inline STREW_RELEASE::detail
