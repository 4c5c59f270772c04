#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/indices.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class I, class V>
auto index_copy(Form&& request, I& index, integer axis, const V& value) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  Device::engine::scatter_indexed(
      request, detail::as_indices<Device>(request.op, index), axis,
      detail::as_value<Device, T>(request.op, value), indexed_move::scatter,
      Device::kernel(moves_indexed<sizeof(T), indexed_move::scatter>()));
  return request.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes slice `i` of `value` to slice `index[i]` of `x` along `axis`. Among duplicates, the last
/// wins.
///
///     strew::index_copy_(cache, slots, 0, keys);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy_(X&& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_copy(detail::in_place("index_copy_", std::forward<X>(x)), index, axis,
                            value);
}

/// `index_copy_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_copy(cache, slots, 0, keys);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy(const X& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_copy(detail::out_of_place("index_copy", x), index, axis, value);
}

/// `index_copy` with its result written to `out`.
///
///     strew::index_copy(strew::into(out), cache, slots, 0, keys);
template <class Out, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy(const detail::into_target<Out>& out, const X& x, I&& index, detail::integer axis,
                const V& value) {
  return detail::index_copy(detail::out_of_place("index_copy", out, x), index, axis, value);
}

STREW_USAGE(index_copy_, "(x, index, axis, value), with the index before the axis")
STREW_USAGE(index_copy, "([into(out),] x, index, axis, value), with the index before the axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
