// `randperm` and `bit_generator`.

#include "strew/compiled/library.hpp"
#include "strew/cpu/loops/permutation_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(reals.for_each([]<class T> { return provide<permutes<T>>(); }));
static_assert(provide<fills_words>() && provide_entries<draws_permutation>());

} // namespace strew::inline STREW_RELEASE::detail
