// The kernels that follow a mask.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  return provide<blends<sizeof(T)>, moves_masked<sizeof(T), masked_move::expand>,
                 moves_masked<sizeof(T), masked_move::compress>>();
}));

static_assert(provide<lists_nonzero>());

} // namespace strew::inline STREW_RELEASE::detail
