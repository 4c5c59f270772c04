// The kernels of `log_normal`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> { return provide_law<distribution::log_normal, T>(); }));

} // namespace strew::inline STREW_RELEASE::detail
