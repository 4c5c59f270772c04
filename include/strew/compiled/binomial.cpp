// The kernels of `binomial`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::binomial>());
static_assert(provide<checks_together<distribution::binomial, double>>());
static_assert((words + signed_words).for_each([]<class Count> {
  return provide<converts<double, Count>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
