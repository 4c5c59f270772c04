#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/loops/blend_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class M, class V>
auto masked_fill(Form&& call, const M& mask, const V& value) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  auto flags = detail::as_mask<Device>(call.op, mask);
  if constexpr (scalar_for<V, T> && requires { flags.template allow_filling<sizeof(T)>(); }) {
    flags.template allow_filling<sizeof(T)>();
  }
  Device::engine(fills_masked())(call, std::move(flags),
                                 detail::as_value<Device, T>(call.op, value),
                                 kernel_for_value<Device, T, V>(blends<sizeof(T)>()));
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes `value`, a scalar or a tensor that broadcasts, to `x` where `mask` is true.
///
///     strew::masked_fill_(scores, is_future, -INFINITY);
template <detail::tensor_like X, detail::tensor_like M, class V>
auto masked_fill_(X&& x, const M& mask, const V& value) {
  return detail::masked_fill(detail::in_place("masked_fill_", std::forward<X>(x)), mask, value);
}

/// `masked_fill_` on a copy of `x`, which it returns.
///
///     auto result = strew::masked_fill(scores, is_future, -INFINITY);
template <detail::tensor_like X, detail::tensor_like M, class V>
[[nodiscard]] auto masked_fill(const X& x, const M& mask, const V& value) {
  return detail::masked_fill(detail::out_of_place("masked_fill", x), mask, value);
}

/// `masked_fill` with its result written to `out`.
///
///     strew::masked_fill(strew::into(out), scores, is_future, -INFINITY);
template <class Out, detail::tensor_like X, detail::tensor_like M, class V>
auto masked_fill(const detail::into_target<Out>& out, const X& x, const M& mask, const V& value) {
  return detail::masked_fill(detail::out_of_place("masked_fill", out, x), mask, value);
}

STREW_USAGE(masked_fill_, "(x, mask, value), where x and mask are tensors")
STREW_USAGE(masked_fill, "([into(out),] x, mask, value), where x and mask are tensors")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
