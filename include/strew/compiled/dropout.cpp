// The kernels of `dropout`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> {
  return provide_law<distribution::dropout, T, float>() &&
         provide_law<distribution::dropout, T, double>();
}));

} // namespace strew::inline STREW_RELEASE::detail
