// The kernels of `randint`.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(words.for_each([]<class T> {
  return provide_law<distribution::randint, T, std::uint32_t>() &&
         provide_law<distribution::randint, T,
                     std::conditional_t<(sizeof(T) < 4), std::uint32_t, std::uint64_t>>();
}));

} // namespace strew::inline STREW_RELEASE::detail
