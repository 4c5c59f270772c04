// The kernels of `argtopk`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(reals.for_each([]<class T> {
  return provide<selects<sizeof(T), ranked_kind<T>>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
