// The kernels that read indices, and move elements by them.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/filling_loop.hpp"
#include "strew/cpu/loops/tally_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  return provide<moves_indexed<sizeof(T), indexed_move::gather>,
                 moves_indexed<sizeof(T), indexed_move::scatter>>();
}));

static_assert((words + signed_words + type_list<integer>()).for_each([]<class T> {
  return provide<reads_indices<T>>();
}));

template <index_form... Form>
constexpr bool provide_forms() {
  return provide_entries<gathers_listed<Form>..., scatters_listed<Form>...,
                         combines_listed<Form>...>();
}

static_assert(provide_forms<index_form::slices, index_form::along, index_form::leading>() &&
              provide_entries<scatters_listed<index_form::filled_slices>,
                              scatters_listed<index_form::windows>>());

} // namespace strew::inline STREW_RELEASE::detail
