// The kernels of `truncated_normal`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> {
  return provide_law<distribution::truncated_normal, T>() &&
         provide<checks_together<distribution::truncated_normal, T>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
