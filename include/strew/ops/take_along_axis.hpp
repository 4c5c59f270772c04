#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns the element of `x` that each index names along `axis`. `index` has the rank of `x`, and
/// on the other axes the two broadcast.
///
///     auto chosen = strew::take_along_axis(log_probs, labels, -1);
template <detail::tensor_like X, detail::index_like I = detail::brace_list>
[[nodiscard]] auto take_along_axis(const X& x, I&& index, detail::axis_number axis,
                                   const index_options& options = {}) {
  return detail::gather_by<detail::index_form::along>(detail::out_of_place("take_along_axis", x),
                                                      index, axis, options);
}

/// `take_along_axis` with its result written to `out`, which may have another type of the same
/// kind.
///
///     strew::take_along_axis(strew::into(out), log_probs, labels, -1);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list>
auto take_along_axis(const detail::into_target<Out>& out, const X& x, I&& index,
                     detail::axis_number axis, const index_options& options = {}) {
  return detail::gather_by<detail::index_form::along>(detail::reading("take_along_axis", out, x),
                                                      index, axis, options);
}

STREW_USAGE(take_along_axis,
            "([into(out),] x, index, axis[, options]), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
