// `argtopk`.

#include "strew/compiled/library.hpp"

#include "strew/cpu/kernels/top_k.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(reals.for_each([]<class T> { return provide<ranks<sizeof(T), ranked_kind<T>>>(); }));
static_assert(provide_entries<lists_top_k>());

} // namespace strew::inline STREW_RELEASE::detail
