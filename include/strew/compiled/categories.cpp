// `multinomial`.

#include "strew/compiled/library.hpp"

#include "strew/cpu/kernels/categories.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((floats + words).for_each([]<class T> { return provide<weighs<T>>(); }));
static_assert(provide_entries<draws_categories>());

} // namespace strew::inline STREW_RELEASE::detail
