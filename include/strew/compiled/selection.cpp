// The kernels of `argtopk`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + floats).for_each([]<class T> {
  return provide<selects<sizeof(T), floating_type<T>>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
