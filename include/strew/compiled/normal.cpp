// The kernels of `normal`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> { return provide_law<distribution::normal, T>(); }));

} // namespace strew::inline STREW_RELEASE::detail
