// What all distributions share: their loops, and the kernels that read and check parameters.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/tensor_sampling_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(provide<checks_range<float>, checks_range<double>>());
static_assert((words + signed_words).for_each([]<class Count> {
  return provide<converts<float, Count>, converts<double, Count>>();
}));

static_assert(provide_entries<samples_with_scalars, samples_with_tensors>());

} // namespace strew::inline STREW_RELEASE::detail
