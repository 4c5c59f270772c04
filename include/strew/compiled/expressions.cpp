// The steps of an expression.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/expression_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide_entries<may_fuse, orders_leaves, computes_leaves>());

} // namespace strew::inline STREW_RELEASE::detail
