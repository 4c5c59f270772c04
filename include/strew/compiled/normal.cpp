// The kernels of `normal`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::normal>());

} // namespace strew::inline STREW_RELEASE::detail
