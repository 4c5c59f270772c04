// The kernels that move elements, and those that read masks and indices.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert((words + type_list<integer>()).for_each([]<class T> {
  constexpr std::size_t size = sizeof(T);
  return provide<copies<size>, copies_slowly<size>, moves_masked<size, masked_move::expand>,
                 blends<size>, moves_masked<size, masked_move::compress>,
                 moves_indexed<size, indexed_move::gather>,
                 moves_indexed<size, indexed_move::scatter>>();
}));

static_assert((words + signed_words + type_list<integer>()).for_each([]<class T> {
  return provide<reads_indices<T>>();
}));

static_assert(provide<lists_nonzero>());

} // namespace strew::inline STREW_RELEASE::detail
