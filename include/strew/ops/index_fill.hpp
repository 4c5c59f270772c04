#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Fills the slices of `x` that `index` lists along `axis` with the scalar `value`.
///
///     strew::index_fill_(logits, {1, 2, 7}, -1, -INFINITY);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill_(X&& x, I&& index, detail::axis_number axis, const V& value,
                 index_options options = {}) {
  return detail::scatter_by<detail::index_form::filled_slices>(
      detail::in_place("index_fill_", std::forward<X>(x)), index, axis, value,
      detail::fixed_options<>{options.negative});
}

/// `index_fill_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_fill(logits, {1, 2, 7}, -1, -INFINITY);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
[[nodiscard]] auto index_fill(const X& x, I&& index, detail::axis_number axis, const V& value,
                              index_options options = {}) {
  return detail::scatter_by<detail::index_form::filled_slices>(
      detail::out_of_place("index_fill", x), index, axis, value,
      detail::fixed_options<>{options.negative});
}

/// `index_fill` with its result written to `out`.
///
///     strew::index_fill(strew::into(out), logits, {1, 2, 7}, -1, -INFINITY);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill(const detail::into_target<Out>& out, const X& x, I&& index,
                detail::axis_number axis, const V& value, index_options options = {}) {
  return detail::scatter_by<detail::index_form::filled_slices>(
      detail::out_of_place("index_fill", out, x), index, axis, value,
      detail::fixed_options<>{options.negative});
}

STREW_USAGE(index_fill_, "(x, index, axis, value[, options]), with the index before the axis")
STREW_USAGE(index_fill,
            "([into(out),] x, index, axis, value[, options]), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
