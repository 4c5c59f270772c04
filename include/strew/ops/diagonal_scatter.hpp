#pragma once

#include "strew/arguments/regions.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes `y`, a scalar or a tensor that broadcasts, to `diagonal(x, offset, axis1, axis2)`.
///
///     strew::diagonal_scatter_(laplacian, degrees, 0, -2, -1);
template <detail::tensor_like X, class Y>
auto diagonal_scatter_(X&& x, const Y& y, detail::integer offset = 0, detail::axis_number axis1 = 0,
                       detail::axis_number axis2 = 1) {
  return detail::scatter_to_part(detail::in_place("diagonal_scatter_", std::forward<X>(x)), "y", y,
                                 detail::diagonal_spec{offset, axis1, axis2});
}

/// `diagonal_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::diagonal_scatter(laplacian, degrees, 0, -2, -1);
template <detail::tensor_like X, class Y>
[[nodiscard]] auto diagonal_scatter(const X& x, const Y& y, detail::integer offset = 0,
                                    detail::axis_number axis1 = 0, detail::axis_number axis2 = 1) {
  return detail::scatter_to_part(detail::out_of_place("diagonal_scatter", x), "y", y,
                                 detail::diagonal_spec{offset, axis1, axis2});
}

/// `diagonal_scatter` with its result written to `out`.
///
///     strew::diagonal_scatter(strew::into(out), laplacian, degrees, 0, -2, -1);
template <class Out, detail::tensor_like X, class Y>
auto diagonal_scatter(const detail::into_target<Out>& out, const X& x, const Y& y,
                      detail::integer offset = 0, detail::axis_number axis1 = 0,
                      detail::axis_number axis2 = 1) {
  return detail::scatter_to_part(detail::out_of_place("diagonal_scatter", out, x), "y", y,
                                 detail::diagonal_spec{offset, axis1, axis2});
}

STREW_USAGE(diagonal_scatter_, "(x, y[, offset, axis1, axis2]), where the last three are integers")
STREW_USAGE(diagonal_scatter,
            "([into(out),] x, y[, offset, axis1, axis2]), where the last three are integers")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
