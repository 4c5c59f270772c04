// The kernels that follow a mask.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/blend_loop.hpp"
#include "strew/cpu/loops/masked_loop.hpp"
#include "strew/cpu/loops/nonzero_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  return provide<blends<sizeof(T)>, moves_masked<sizeof(T), masked_move::expand>,
                 moves_masked<sizeof(T), masked_move::compress>>();
}));

static_assert(provide<finds_nonzero>());

static_assert(provide_entries<fills_masked, scatters_masked, selects_masked, lists_nonzero,
                              counts_nonzero>());

} // namespace strew::inline STREW_RELEASE::detail
