#pragma once

#include "strew/arguments/regions.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets all of `x` to a scalar.
///
///     strew::fill_(logits, -INFINITY);
template <detail::tensor_like X, class V>
auto fill_(X&& x, const V& scalar) {
  static_assert(detail::scalar_for<V, detail::element_of<X>> || !detail::tensor_like<const V>,
                "strew: fill_ takes a scalar; copy_ writes a tensor");
  return detail::scatter_to_part(detail::in_place("fill_", std::forward<X>(x)), "value", scalar,
                                 detail::whole_tensor{});
}

/// Writes `value`, which broadcasts and may share memory with `x`, to all of `x`.
///
///     strew::copy_(half_weights, float_weights);
template <detail::tensor_like X, class V>
auto copy_(X&& x, const V& value) {
  return detail::scatter_to_part(detail::in_place("copy_", std::forward<X>(x)), "value", value,
                                 detail::whole_tensor{});
}

STREW_USAGE(fill_, "(x, scalar)")
STREW_USAGE(copy_, "(x, value)")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
