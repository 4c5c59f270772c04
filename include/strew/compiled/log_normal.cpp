// The kernels of `log_normal`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::log_normal>());

} // namespace strew::inline STREW_RELEASE::detail
