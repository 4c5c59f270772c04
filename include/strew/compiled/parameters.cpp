// The kernels that check a tensor of parameters.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide<checks_range<float>, checks_range<double>>());

} // namespace strew::inline STREW_RELEASE::detail
