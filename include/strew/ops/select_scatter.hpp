#pragma once

#include "strew/arguments/regions.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes `value`, a scalar or a tensor that broadcasts, to the slice of `x` at `index` of `axis`.
///
///     strew::select_scatter_(batch, sample, 0, 3);
template <detail::tensor_like X, class V>
auto select_scatter_(X&& x, const V& value, detail::axis_number axis, detail::integer index) {
  return detail::scatter_to_part(detail::in_place("select_scatter_", std::forward<X>(x)), "value",
                                 value, detail::index_spec{axis, index});
}

/// `select_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::select_scatter(batch, sample, 0, 3);
template <detail::tensor_like X, class V>
[[nodiscard]] auto select_scatter(const X& x, const V& value, detail::axis_number axis,
                                  detail::integer index) {
  return detail::scatter_to_part(detail::out_of_place("select_scatter", x), "value", value,
                                 detail::index_spec{axis, index});
}

/// `select_scatter` with its result written to `out`.
///
///     strew::select_scatter(strew::into(out), batch, sample, 0, 3);
template <class Out, detail::tensor_like X, class V>
auto select_scatter(const detail::into_target<Out>& out, const X& x, const V& value,
                    detail::axis_number axis, detail::integer index) {
  return detail::scatter_to_part(detail::out_of_place("select_scatter", out, x), "value", value,
                                 detail::index_spec{axis, index});
}

STREW_USAGE(select_scatter_, "(x, value, axis, index), where axis and index are integers")
STREW_USAGE(select_scatter,
            "([into(out),] x, value, axis, index), where axis and index are integers")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
