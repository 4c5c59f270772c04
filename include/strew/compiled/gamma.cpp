// The kernels of `gamma`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::gamma>());

} // namespace strew::inline STREW_RELEASE::detail
