#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes slice `i` of `value` to slice `index[i]` of `x` along `axis`. Among duplicates, the last
/// wins.
///
///     strew::index_copy_(cache, slots, 0, keys);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy_(X&& x, I&& index, detail::axis_number axis, const V& value,
                 index_options options = {}) {
  return detail::scatter_by<detail::index_form::slices>(
      detail::in_place("index_copy_", std::forward<X>(x)), index, axis, value,
      detail::fixed_options<>{options.negative});
}

/// `index_copy_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_copy(cache, slots, 0, keys);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
[[nodiscard]] auto index_copy(const X& x, I&& index, detail::axis_number axis, const V& value,
                              index_options options = {}) {
  return detail::scatter_by<detail::index_form::slices>(detail::out_of_place("index_copy", x),
                                                        index, axis, value,
                                                        detail::fixed_options<>{options.negative});
}

/// `index_copy` with its result written to `out`.
///
///     strew::index_copy(strew::into(out), cache, slots, 0, keys);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy(const detail::into_target<Out>& out, const X& x, I&& index,
                detail::axis_number axis, const V& value, index_options options = {}) {
  return detail::scatter_by<detail::index_form::slices>(detail::out_of_place("index_copy", out, x),
                                                        index, axis, value,
                                                        detail::fixed_options<>{options.negative});
}

STREW_USAGE(index_copy_, "(x, index, axis, value[, options]), with the index before the axis")
STREW_USAGE(index_copy,
            "([into(out),] x, index, axis, value[, options]), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
