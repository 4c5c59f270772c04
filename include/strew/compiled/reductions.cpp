// The kernels that combine elements.

#include "strew/compiled/library.hpp"
#include "strew/cpu/kernels/indexed.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class T, reduction Reduce>
constexpr bool provide_reduction() {
  if constexpr (has_reduction<T, Reduce>) {
    using N = reduced_as<T, Reduce>;
    if constexpr (reducer<N, Reduce>::works_in_place) {
      provide<reduces<N, Reduce>>();
    }
    provide<tallies<N, Reduce>>();
  }
  return true;
}

static_assert((numbers + signed_words).for_each([]<class T> {
  return provide_reduction<T, reduction::add>() && provide_reduction<T, reduction::mul>() &&
         provide_reduction<T, reduction::min>() && provide_reduction<T, reduction::max>() &&
         provide_reduction<T, reduction::mean>();
}));

} // namespace strew::inline STREW_RELEASE::detail
