#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Combines slice `i` of `value` into slice `index[i]` of `x` along `axis`, as `options` say.
///
///     strew::index_reduce_(nodes, to, 0, sent, {.reduce = strew::reduction::max});
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_reduce_(X&& x, I&& index, detail::axis_number axis, const V& value,
                   const scatter_options& options) {
  return detail::scatter_by<detail::index_form::slices>(
      detail::in_place("index_reduce_", std::forward<X>(x)), index, axis, value, options);
}

/// `index_reduce_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_reduce(nodes, to, 0, sent, options);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
[[nodiscard]] auto index_reduce(const X& x, I&& index, detail::axis_number axis, const V& value,
                                const scatter_options& options) {
  return detail::scatter_by<detail::index_form::slices>(detail::out_of_place("index_reduce", x),
                                                        index, axis, value, options);
}

/// `index_reduce` with its result written to `out`.
///
///     strew::index_reduce(strew::into(out), nodes, to, 0, sent, options);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_reduce(const detail::into_target<Out>& out, const X& x, I&& index,
                  detail::axis_number axis, const V& value, const scatter_options& options) {
  return detail::scatter_by<detail::index_form::slices>(
      detail::out_of_place("index_reduce", out, x), index, axis, value, options);
}

STREW_USAGE(index_reduce_,
            "(x, index, axis, value, {.reduce = strew::reduction::add}), with options in braces")
STREW_USAGE(index_reduce, "([into(out),] x, index, axis, value, {.reduce = "
                          "strew::reduction::add}), with options in braces")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
