// `dirichlet`.

#include "strew/compiled/library.hpp"

#include "strew/cpu/kernels/dirichlet.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> { return provide<draws_shares<T>>(); }));

static_assert(provide_entries<draws_dirichlet>());

} // namespace strew::inline STREW_RELEASE::detail
