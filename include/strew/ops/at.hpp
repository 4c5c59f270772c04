#pragma once

#include "strew/arguments/coordinates.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Indices for the leading axes, for `index_get` and `index_put`: integers, ranges or tensors that
/// broadcast together. It keeps temporaries, and refers to the others.
///
///     strew::index_put_(grid, strew::at(rows, 0), 1.0F); // grid[rows, 0] = 1
template <detail::index_like First, detail::index_like... Rest>
[[nodiscard]] auto at(First&& first, Rest&&... rest) {
  static_assert(sizeof...(Rest) < detail::max_rank,
                "strew: at() takes no more indices than the limit on rank, 16");
  return detail::pack_of(std::forward<First>(first), std::forward<Rest>(rest)...);
}

/// Stands in for `at`. The last axis of `c` holds one index for each leading axis, as in the result
/// of `nonzero` and in ONNX's GatherND. It keeps a temporary, and refers to any other tensor.
///
///     auto found = strew::index_get(x, strew::coordinates(strew::nonzero(x)));
template <detail::tensor_like C>
[[nodiscard]] auto coordinates(C&& c) {
  return detail::coordinate_list<C>{std::forward<C>(c)};
}

STREW_USAGE(coordinates, "(c), with a tensor of integers")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
