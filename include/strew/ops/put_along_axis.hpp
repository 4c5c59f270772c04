#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class I, class V, class Options>
auto put_along_axis(Form&& call, I& index, const V& value, integer axis, const Options& options) {
  return detail::scatter_by<index_form::along>(call, index, axis, value, options);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes `value` to the element of `x` that each index names along `axis`. `index` has the rank of
/// `x`, and broadcasts to it on the other axes.
///
///     strew::put_along_axis_(one_hot, labels, 1.0F, -1);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto put_along_axis_(X&& x, I&& index, const V& value, detail::axis_number axis) {
  return detail::put_along_axis(detail::in_place("put_along_axis_", std::forward<X>(x)), index,
                                value, axis, detail::fixed_options<>());
}

/// `put_along_axis_` on a copy of `x`, which it returns.
///
///     auto result = strew::put_along_axis(one_hot, labels, 1.0F, -1);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
[[nodiscard]] auto put_along_axis(const X& x, I&& index, const V& value, detail::axis_number axis) {
  return detail::put_along_axis(detail::out_of_place("put_along_axis", x), index, value, axis,
                                detail::fixed_options<>());
}

/// `put_along_axis` with its result written to `out`.
///
///     strew::put_along_axis(strew::into(out), one_hot, labels, 1.0F, -1);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto put_along_axis(const detail::into_target<Out>& out, const X& x, I&& index, const V& value,
                    detail::axis_number axis) {
  return detail::put_along_axis(detail::out_of_place("put_along_axis", out, x), index, value, axis,
                                detail::fixed_options<>());
}

/// `put_along_axis_` with a reduction, or another rule for negative indices.
///
///     strew::put_along_axis_(counts, tokens, 1, -1, options);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto put_along_axis_(X&& x, I&& index, const V& value, detail::axis_number axis,
                     const scatter_options& options) {
  return detail::put_along_axis(detail::in_place("put_along_axis_", std::forward<X>(x)), index,
                                value, axis, options);
}

/// `put_along_axis_` on a copy of `x`, which it returns.
///
///     auto result = strew::put_along_axis(counts, tokens, 1, -1, options);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
[[nodiscard]] auto put_along_axis(const X& x, I&& index, const V& value, detail::axis_number axis,
                                  const scatter_options& options) {
  return detail::put_along_axis(detail::out_of_place("put_along_axis", x), index, value, axis,
                                options);
}

/// `put_along_axis` with its result written to `out`.
///
///     strew::put_along_axis(strew::into(out), counts, tokens, 1, -1, options);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto put_along_axis(const detail::into_target<Out>& out, const X& x, I&& index, const V& value,
                    detail::axis_number axis, const scatter_options& options) {
  return detail::put_along_axis(detail::out_of_place("put_along_axis", out, x), index, value, axis,
                                options);
}

STREW_USAGE(put_along_axis_, "(x, index, value, axis[, options]), with the axis after the value")
STREW_USAGE(put_along_axis,
            "([into(out),] x, index, value, axis[, options]), with the axis after the value")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
