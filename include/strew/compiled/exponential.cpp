// The kernels of `exponential`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::exponential>());

} // namespace strew::inline STREW_RELEASE::detail
