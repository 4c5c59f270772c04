#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/indices.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class I, class V>
auto index_fill(Form&& request, I& index, integer axis, const V& value) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  Device::engine::fill_indexed(request, detail::as_indices<Device>(request.op, index), axis,
                               detail::as_value<Device, T>(request.op, value),
                               Device::kernel(moves_indexed<sizeof(T), indexed_move::scatter>()));
  return request.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Fills the slices of `x` that `index` lists along `axis` with the scalar `value`.
///
///     strew::index_fill_(logits, {1, 2, 7}, -1, -INFINITY);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill_(X&& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_fill(detail::in_place("index_fill_", std::forward<X>(x)), index, axis,
                            value);
}

/// `index_fill_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_fill(logits, {1, 2, 7}, -1, -INFINITY);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill(const X& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_fill(detail::out_of_place("index_fill", x), index, axis, value);
}

/// `index_fill` with its result written to `out`.
///
///     strew::index_fill(strew::into(out), logits, {1, 2, 7}, -1, -INFINITY);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill(const detail::into_target<Out>& out, const X& x, I&& index, detail::integer axis,
                const V& value) {
  return detail::index_fill(detail::out_of_place("index_fill", out, x), index, axis, value);
}

STREW_USAGE(index_fill_, "(x, index, axis, value), with the index before the axis")
STREW_USAGE(index_fill, "([into(out),] x, index, axis, value), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
