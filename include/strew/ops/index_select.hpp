#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class I>
auto index_select(Form&& call, I& index, integer axis) {
  return detail::gather_by(index_form::slices, call, index, axis);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns the slices of `x` that `index` lists along `axis`. The axes of `index` take the place of
/// that one.
///
///     auto embeds = strew::index_select(table, token_ids);
template <detail::tensor_like X, detail::index_like I = detail::brace_list>
auto index_select(const X& x, I&& index, detail::integer axis = 0) {
  return detail::index_select(detail::out_of_place("index_select", x), index, axis);
}

/// `index_select` with its result written to `out`, which may have another type of the same kind.
///
///     strew::index_select(strew::into(out), table, token_ids);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list>
auto index_select(const detail::into_target<Out>& out, const X& x, I&& index,
                  detail::integer axis = 0) {
  return detail::index_select(detail::reading("index_select", out, x), index, axis);
}

STREW_USAGE(index_select, "([into(out),] x, index[, axis]), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
