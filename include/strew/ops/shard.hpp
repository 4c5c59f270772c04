#pragma once

#include "strew/arguments/generators.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Stands in for `gen` in an element-wise random op. The result gets the values that its box, which
/// starts at `offsets`, would get in a tensor of `global_shape`; and `gen` advances by all of that
/// tensor. It keeps a temporary generator, and refers to any other.
///
///     strew::normal_(tile, 0, 1, strew::shard(gen, {rows, cols}, {first_row, first_col}));
template <detail::counting_generator G>
[[nodiscard]] auto shard(G&& gen, const detail::axis_list& global_shape,
                         const detail::axis_list& offsets) {
  return detail::sharded<G>{std::forward<G>(gen), detail::box_of(global_shape, offsets)};
}

STREW_USAGE(shard, "(gen, global_shape, offsets), where gen is a strew::generator")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
