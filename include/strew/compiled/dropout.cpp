// The kernels of `dropout`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::dropout>());

} // namespace strew::inline STREW_RELEASE::detail
