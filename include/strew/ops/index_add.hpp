#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class I, class V>
auto index_add(Form&& call, I& index, integer axis, const V& value, index_options options) {
  static_assert(number_type<element_in<Form>>,
                "strew: index_add needs a numeric element type; for a 16-bit float of your own, "
                "specialise strew::element_traits");
  return detail::scatter_by<index_form::slices>(call, index, axis, value,
                                                fixed_options<reduction::add>{options.negative});
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Adds slice `i` of `value` to slice `index[i]` of `x` along `axis`. Duplicates add in list order.
///
///     strew::index_add_(hidden, tokens, 0, expert_output);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_add_(X&& x, I&& index, detail::axis_number axis, const V& value,
                index_options options = {}) {
  return detail::index_add(detail::in_place("index_add_", std::forward<X>(x)), index, axis, value,
                           options);
}

/// `index_add_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_add(hidden, tokens, 0, expert_output);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
[[nodiscard]] auto index_add(const X& x, I&& index, detail::axis_number axis, const V& value,
                             index_options options = {}) {
  return detail::index_add(detail::out_of_place("index_add", x), index, axis, value, options);
}

/// `index_add` with its result written to `out`.
///
///     strew::index_add(strew::into(out), hidden, tokens, 0, expert_output);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_add(const detail::into_target<Out>& out, const X& x, I&& index, detail::axis_number axis,
               const V& value, index_options options = {}) {
  return detail::index_add(detail::out_of_place("index_add", out, x), index, axis, value, options);
}

STREW_USAGE(index_add_, "(x, index, axis, value[, options]), with the index before the axis")
STREW_USAGE(index_add,
            "([into(out),] x, index, axis, value[, options]), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
