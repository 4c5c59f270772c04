#pragma once

#include "strew/arguments/index_pack.hpp"
#include "strew/arguments/indexed_steps.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class... I>
auto index_get(Form&& request, const index_pack<I...>& where) {
  using Device = device_in<Form>;
  return detail::with_indices<Device>(request.op, where, [&](std::span<const index_input> indices) {
    return detail::gather_elements<indexing_for<I...>>(request, indices,
                                                       Device::engine::index_leading);
  });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns NumPy's `x[i, j, ...]`.
///
///     auto last = strew::index_get(hidden, strew::at(batch, lengths));
template <detail::tensor_like X, class... I>
auto index_get(const X& x, const detail::index_pack<I...>& where) {
  return detail::index_get(detail::out_of_place("index_get", x), where);
}

/// `index_get` with its result written to `out`, which may have another type of the same kind.
///
///     strew::index_get(strew::into(out), hidden, strew::at(batch, lengths));
template <class Out, detail::tensor_like X, class... I>
auto index_get(const detail::into_target<Out>& out, const X& x,
               const detail::index_pack<I...>& where) {
  return detail::index_get(detail::reading("index_get", out, x), where);
}

STREW_USAGE(index_get, "([into(out),] x, strew::at(i, j, ...))")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
