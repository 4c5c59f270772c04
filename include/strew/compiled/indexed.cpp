// The kernels that read indices, and move elements by them.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/tally_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  return provide<moves_indexed<sizeof(T), indexed_move::gather>,
                 moves_indexed<sizeof(T), indexed_move::scatter>>();
}));

static_assert((words + signed_words + type_list<integer>()).for_each([]<class T> {
  return provide<reads_indices<T>>();
}));

static_assert(provide_entries<gathers_listed, scatters_listed, combines_listed>());

} // namespace strew::inline STREW_RELEASE::detail
