// The kernels of the continuous distributions.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class T> {
  return provide<checks_range<real_of<T>>, checks_together<distribution::uniform, T>,
                 checks_together<distribution::truncated_normal, T>>() &&
         provide_law<distribution::normal, T>() && provide_law<distribution::log_normal, T>() &&
         provide_law<distribution::uniform, T>() && provide_law<distribution::exponential, T>() &&
         provide_law<distribution::truncated_normal, T>();
}));

} // namespace strew::inline STREW_RELEASE::detail
