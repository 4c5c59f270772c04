#pragma once

#include "strew/ops/region.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

inline void scatter_to_index(call& form, operand&& value, integer axis, integer index) {
  detail::scatter_to_region(form, "value", value,
                            [&](layout& axes) { return select_index(form.op, axes, axis, index); });
}

template <class Form, class V>
auto select_scatter(Form&& form, const V& value, integer axis, integer index) {
  detail::scatter_to_index(form, detail::erase(detail::as_value<element_in<Form>>(form.op, value)),
                           axis, index);
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Writes `value`, a scalar or a tensor that broadcasts, to the slice of `x` at `index` of `axis`.
///
///     strew::select_scatter_(batch, sample, 0, 3);
template <detail::tensor_like X, class V>
auto select_scatter_(X&& x, const V& value, detail::integer axis, detail::integer index) {
  return detail::select_scatter(detail::in_place("select_scatter_", std::forward<X>(x)), value,
                                axis, index);
}

/// `select_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::select_scatter(batch, sample, 0, 3);
template <detail::tensor_like X, class V>
auto select_scatter(const X& x, const V& value, detail::integer axis, detail::integer index) {
  return detail::select_scatter(detail::out_of_place("select_scatter", x), value, axis, index);
}

/// `select_scatter` with its result written to `out`.
///
///     strew::select_scatter(strew::into(out), batch, sample, 0, 3);
template <class T, detail::tensor_like X, class V>
auto select_scatter(const detail::into_target<T>& out, const X& x, const V& value,
                    detail::integer axis, detail::integer index) {
  return detail::select_scatter(detail::out_of_place("select_scatter", out, x), value, axis, index);
}

STREW_USAGE(select_scatter_, "(x, value, axis, index), where axis and index are integers")
STREW_USAGE(select_scatter,
            "([into(out),] x, value, axis, index), where axis and index are integers")

} // namespace STREW_BUILD
} // namespace strew
