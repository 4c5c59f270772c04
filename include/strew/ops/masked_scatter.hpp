#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/loops/masked_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class M, class V>
auto masked_scatter(Form&& call, const M& mask, const V& value, value_count rule) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  Device::engine(scatters_masked())(
      call, detail::as_mask<Device>(call.op, mask), detail::as_tensor_of<Device, T>(call.op, value),
      rule, kernel_for_value<Device, T, V>(moves_masked<sizeof(T), masked_move::expand>()));
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Makes `masked_scatter` throw if `value` has more elements than the mask selects.
inline constexpr auto exact = detail::value_count::exact;

/// Writes the k-th element of `value` to the k-th position of `x` where `mask` is true, both in
/// row-major order.
///
///     strew::masked_scatter_(embeds, is_image, features);
template <detail::tensor_like X, detail::tensor_like M, class V>
auto masked_scatter_(X&& x, const M& mask, const V& value,
                     detail::value_count rule = detail::value_count::at_least) {
  return detail::masked_scatter(detail::in_place("masked_scatter_", std::forward<X>(x)), mask,
                                value, rule);
}

/// `masked_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::masked_scatter(embeds, is_image, features);
template <detail::tensor_like X, detail::tensor_like M, class V>
[[nodiscard]] auto masked_scatter(const X& x, const M& mask, const V& value,
                                  detail::value_count rule = detail::value_count::at_least) {
  return detail::masked_scatter(detail::out_of_place("masked_scatter", x), mask, value, rule);
}

/// `masked_scatter` with its result written to `out`.
///
///     strew::masked_scatter(strew::into(out), embeds, is_image, features);
template <class Out, detail::tensor_like X, detail::tensor_like M, class V>
auto masked_scatter(const detail::into_target<Out>& out, const X& x, const M& mask, const V& value,
                    detail::value_count rule = detail::value_count::at_least) {
  return detail::masked_scatter(detail::out_of_place("masked_scatter", out, x), mask, value, rule);
}

STREW_USAGE(masked_scatter_, "(x, mask, value[, strew::exact]), with tensors")
STREW_USAGE(masked_scatter, "([into(out),] x, mask, value[, strew::exact]), with tensors")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
