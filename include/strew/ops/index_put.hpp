#pragma once

#include "strew/arguments/coordinates.hpp"
#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class V, class Options, class W>
auto index_put(Form&& call, const W& where, const V& value, const Options& options) {
  auto held = detail::indices_of<device_in<Form>>(call.op, where);
  return detail::scatter<index_form::leading>(
      call, held.as(0, mode_of(call.op, index_form::leading, options.negative)), value, options);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// NumPy's `x[i, j, ...] = value`. Among duplicates, the last wins.
///
///     strew::index_put_(grid, strew::at(rows, cols), 1.0F);
template <detail::tensor_like X, class V, detail::leading_indices W>
auto index_put_(X&& x, const W& where, const V& value) {
  return detail::index_put(detail::in_place("index_put_", std::forward<X>(x)), where, value,
                           detail::fixed_options<>());
}

/// `index_put_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_put(grid, strew::at(rows, cols), 1.0F);
template <detail::tensor_like X, class V, detail::leading_indices W>
[[nodiscard]] auto index_put(const X& x, const W& where, const V& value) {
  return detail::index_put(detail::out_of_place("index_put", x), where, value,
                           detail::fixed_options<>());
}

/// `index_put` with its result written to `out`.
///
///     strew::index_put(strew::into(out), grid, strew::at(rows, cols), 1.0F);
template <class Out, detail::tensor_like X, class V, detail::leading_indices W>
auto index_put(const detail::into_target<Out>& out, const X& x, const W& where, const V& value) {
  return detail::index_put(detail::out_of_place("index_put", out, x), where, value,
                           detail::fixed_options<>());
}

/// `index_put_` with a reduction, or another rule for negative indices.
///
///     strew::index_put_(matrix, strew::at(i, j), terms, options);
template <detail::tensor_like X, class V, detail::leading_indices W>
auto index_put_(X&& x, const W& where, const V& value, const scatter_options& options) {
  return detail::index_put(detail::in_place("index_put_", std::forward<X>(x)), where, value,
                           options);
}

/// `index_put_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_put(matrix, strew::at(i, j), terms, options);
template <detail::tensor_like X, class V, detail::leading_indices W>
[[nodiscard]] auto index_put(const X& x, const W& where, const V& value,
                             const scatter_options& options) {
  return detail::index_put(detail::out_of_place("index_put", x), where, value, options);
}

/// `index_put` with its result written to `out`.
///
///     strew::index_put(strew::into(out), matrix, strew::at(i, j), terms, options);
template <class Out, detail::tensor_like X, class V, detail::leading_indices W>
auto index_put(const detail::into_target<Out>& out, const X& x, const W& where, const V& value,
               const scatter_options& options) {
  return detail::index_put(detail::out_of_place("index_put", out, x), where, value, options);
}

STREW_USAGE(index_put_, "(x, strew::at(i, j, ...), value[, options])")
STREW_USAGE(index_put, "([into(out),] x, strew::at(i, j, ...), value[, options])")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
