#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns the slices of `x` that `index` lists along `axis`. The axes of `index` take the place of
/// that one.
///
///     auto embeds = strew::index_select(table, token_ids);
template <detail::tensor_like X, detail::index_like I = detail::brace_list>
[[nodiscard]] auto index_select(const X& x, I&& index, detail::axis_number axis = 0,
                                const index_options& options = {}) {
  return detail::gather_by<detail::index_form::slices>(detail::out_of_place("index_select", x),
                                                       index, axis, options);
}

/// `index_select` with its result written to `out`, which may have another type of the same kind.
///
///     strew::index_select(strew::into(out), table, token_ids);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list>
auto index_select(const detail::into_target<Out>& out, const X& x, I&& index,
                  detail::axis_number axis = 0, const index_options& options = {}) {
  return detail::gather_by<detail::index_form::slices>(detail::reading("index_select", out, x),
                                                       index, axis, options);
}

STREW_USAGE(index_select,
            "([into(out),] x, index[, axis[, options]]), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
