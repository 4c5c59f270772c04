#pragma once

#include "strew/arguments/indices.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

/// What `strew::at` returns. A type is a reference unless its argument was a temporary.
template <class... I>
struct index_pack {};

template <class First, class... Rest>
struct index_pack<First, Rest...> {
  First first;
  index_pack<Rest...> rest;
};

} // namespace no_adl

inline namespace STREW_BUILD {

template <class First, class... Rest>
index_pack<First, Rest...> pack_of(First&& first, Rest&&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return {std::forward<First>(first), {}};
  } else {
    return {std::forward<First>(first), detail::pack_of(std::forward<Rest>(rest)...)};
  }
}

/// The loops that a pack needs.
template <class... I>
using indexing_for = std::conditional_t<sizeof...(I) == 1, indexing, joint_indexing>;

/// Returns `use(indices)`, with all of the pack as inputs.
template <class Device, class... I>
auto with_indices(const char* op, const index_pack<I...>& pack, const auto& use,
                  std::same_as<index_input> auto... earlier) {
  if constexpr (sizeof...(I) == 0) {
    const index_input all[] = {earlier...};
    return use(std::span<const index_input>(all));
  } else {
    auto held = detail::as_indices<Device>(op, pack.first);
    return detail::with_indices<Device>(op, pack.rest, use, earlier..., index_input(held));
  }
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
