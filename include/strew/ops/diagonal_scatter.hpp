#pragma once

#include "strew/ops/region.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

inline void scatter_to_diagonal(call& form, operand&& y, isize offset, integer axis1,
                                integer axis2) {
  detail::scatter_to_region(form, "y", y, [&](layout& axes) {
    return take_diagonal(form.op, axes, offset, axis1, axis2);
  });
}

template <class Form, class Y>
auto diagonal_scatter(Form&& form, const Y& y, isize offset, integer axis1, integer axis2) {
  detail::scatter_to_diagonal(form, detail::erase(detail::as_value<element_in<Form>>(form.op, y)),
                              offset, axis1, axis2);
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Writes `y`, a scalar or a tensor that broadcasts, to `diagonal(x, offset, axis1, axis2)`.
///
///     strew::diagonal_scatter_(laplacian, degrees, 0, -2, -1);
template <detail::tensor_like X, class Y>
auto diagonal_scatter_(X&& x, const Y& y, detail::integer offset = 0, detail::integer axis1 = 0,
                       detail::integer axis2 = 1) {
  return detail::diagonal_scatter(detail::in_place("diagonal_scatter_", std::forward<X>(x)), y,
                                  offset, axis1, axis2);
}

/// `diagonal_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::diagonal_scatter(laplacian, degrees, 0, -2, -1);
template <detail::tensor_like X, class Y>
auto diagonal_scatter(const X& x, const Y& y, detail::integer offset = 0, detail::integer axis1 = 0,
                      detail::integer axis2 = 1) {
  return detail::diagonal_scatter(detail::out_of_place("diagonal_scatter", x), y, offset, axis1,
                                  axis2);
}

/// `diagonal_scatter` with its result written to `out`.
///
///     strew::diagonal_scatter(strew::into(out), laplacian, degrees, 0, -2, -1);
template <class T, detail::tensor_like X, class Y>
auto diagonal_scatter(const detail::into_target<T>& out, const X& x, const Y& y,
                      detail::integer offset = 0, detail::integer axis1 = 0,
                      detail::integer axis2 = 1) {
  return detail::diagonal_scatter(detail::out_of_place("diagonal_scatter", out, x), y, offset,
                                  axis1, axis2);
}

STREW_USAGE(diagonal_scatter_, "(x, y[, offset, axis1, axis2]), where the last three are integers")
STREW_USAGE(diagonal_scatter,
            "([into(out),] x, y[, offset, axis1, axis2]), where the last three are integers")

} // namespace STREW_BUILD
} // namespace strew
