// The kernels of `uniform`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::uniform>());
static_assert(floats.for_each([]<class T> {
  return provide<checks_together<distribution::uniform, T>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
