// The kernels of `uniform`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> {
  return provide_law<distribution::uniform, T>() &&
         provide<checks_together<distribution::uniform, T>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
