// The kernels of `randint`.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_law<samples, distribution::randint>());
static_assert(provide_law<samples, distribution::randint_between>());
static_assert(provide<checks_together<distribution::randint_between, std::uint32_t>>());

} // namespace strew::inline STREW_RELEASE::detail
