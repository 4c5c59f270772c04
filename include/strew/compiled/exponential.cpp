// The kernels of `exponential`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> { return provide_law<distribution::exponential, T>(); }));

} // namespace strew::inline STREW_RELEASE::detail
