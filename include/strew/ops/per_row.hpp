#pragma once

#include "strew/arguments/generators.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Stands in for `gen` in any random op but `randperm`. Row b of the result gets
/// what the same call on that row alone would draw from `gens[b]`. It refers to the generators.
///
///     auto next_tokens = strew::multinomial(probabilities, 1, true, strew::per_row(gens));
template <std::ranges::contiguous_range R, class G = std::ranges::range_value_t<R>>
  requires(std::same_as<G, generator> || detail::replaying_generator<G>) &&
          std::ranges::sized_range<R>
[[nodiscard]] detail::row_generators<G> per_row(R&& gens) {
  if constexpr (!std::ranges::borrowed_range<R>) {
    static_assert(detail::never<R>,
                  "strew: per_row refers to its generators, so store them in a variable first");
    return {};
  } else if constexpr (!std::same_as<std::ranges::range_reference_t<R>, G&>) {
    static_assert(detail::never<R>,
                  "strew: drawing advances the generators, so they cannot be const");
    return {};
  } else {
    return {std::ranges::data(gens), {std::ranges::ssize(gens), detail::size_of<G>}};
  }
}

STREW_USAGE(per_row, "(gens), with a contiguous range of strew::generator or of PyTorch's")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
