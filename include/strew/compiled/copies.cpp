// The kernels that copy elements.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/region_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  return provide<copies<sizeof(T)>, copies_slowly<sizeof(T)>>();
}));

static_assert(provide_entries<scatters_part<slice_spec>, scatters_part<slice_lists>,
                              scatters_part<index_spec>, scatters_part<diagonal_spec>,
                              scatters_part<whole_tensor>>());

const char* compiled_backend_name() { return backend_name(); }

} // namespace strew::inline STREW_RELEASE::detail
