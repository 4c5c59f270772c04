// The gradients.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/sum_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(numbers.for_each([]<class T> { return provide<sums<T>, picks_terms<sizeof(T)>>(); }));
static_assert(provide_entries<finds_part_gradient<slice_spec>, finds_part_gradient<slice_lists>,
                              finds_part_gradient<diagonal_spec>, finds_masked_gradient,
                              finds_index_gradient>());

} // namespace strew::inline STREW_RELEASE::detail
