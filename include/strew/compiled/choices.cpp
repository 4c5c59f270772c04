// The kernels that draw categories, permutations and raw words.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((floats + words).for_each([]<class T> { return provide<draws_categories<T>>(); }));
static_assert(reals.for_each([]<class T> { return provide<permutes<T>>(); }));
static_assert(provide<fills_words>());

} // namespace strew::inline STREW_RELEASE::detail
