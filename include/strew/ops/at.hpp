#pragma once

#include "strew/arguments/index_pack.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Indices for the leading axes, for `index_get` and `index_put`: integers, ranges or tensors that
/// broadcast together. It keeps temporaries, and refers to the others.
///
///     strew::index_put_(grid, strew::at(rows, 0), 1.0F); // grid[rows, 0] = 1
template <detail::index_like First, detail::index_like... Rest>
auto at(First&& first, Rest&&... rest) {
  static_assert(sizeof...(Rest) < detail::max_rank,
                "strew: at() takes no more indices than the limit on rank, 16");
  return detail::pack_of(std::forward<First>(first), std::forward<Rest>(rest)...);
}

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
