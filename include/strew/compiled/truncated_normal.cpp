// The kernels of `truncated_normal`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::truncated_normal>());
static_assert(floats.for_each([]<class T> {
  return provide<checks_together<distribution::truncated_normal, T>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
