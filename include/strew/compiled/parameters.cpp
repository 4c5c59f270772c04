// The kernels that read and check a tensor of parameters.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide<checks_range<float>, checks_range<double>>());
static_assert((words + signed_words).for_each([]<class Count> {
  return provide<converts<float, Count>, converts<double, Count>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
