#pragma once

#include "strew/arguments/coordinates.hpp"
#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class W>
auto index_get(Form&& call, const W& where, index_options options) {
  auto held = detail::indices_of<device_in<Form>>(call.op, where);
  return detail::gather<index_form::leading>(
      call, held.as(0, mode_of(call.op, index_form::leading, options.negative)));
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns NumPy's `x[i, j, ...]`.
///
///     auto last = strew::index_get(hidden, strew::at(batch, lengths));
template <detail::tensor_like X, detail::leading_indices W>
[[nodiscard]] auto index_get(const X& x, const W& where, const index_options& options = {}) {
  return detail::index_get(detail::out_of_place("index_get", x), where, options);
}

/// `index_get` with its result written to `out`, which may have another type of the same kind.
///
///     strew::index_get(strew::into(out), hidden, strew::at(batch, lengths));
template <class Out, detail::tensor_like X, detail::leading_indices W>
auto index_get(const detail::into_target<Out>& out, const X& x, const W& where,
               const index_options& options = {}) {
  return detail::index_get(detail::reading("index_get", out, x), where, options);
}

STREW_USAGE(index_get, "([into(out),] x, strew::at(i, j, ...)[, options])")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
