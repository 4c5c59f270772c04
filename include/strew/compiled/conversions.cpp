// The kernels that convert elements.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((numbers + signed_words).for_each([]<class From> {
  return (numbers + signed_words).for_each([]<class To> {
    if constexpr (narrows_to<From, To>) {
      provide<finds_misfit<To, From>>();
    }
    if constexpr ((converts_to<From, To> || std::same_as<To, bool>) && !std::same_as<From, To>) {
      provide<converts<canonical<To>, From>>();
    }
    return true;
  });
}));

static_assert(provide_entries<checks_fit>());

} // namespace strew::inline STREW_RELEASE::detail
