// The kernels that copy elements.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  return provide<copies<sizeof(T)>, copies_slowly<sizeof(T)>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
