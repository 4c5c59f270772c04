// The kernels of `randint`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::randint>());

} // namespace strew::inline STREW_RELEASE::detail
