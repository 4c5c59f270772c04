#pragma once

#include "strew/arguments/logits.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/kernels/tokens.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class X, class Form, class O>
auto softmax(Form&& call, const O& options) {
  using Device = device_in<Form>;
  using T = element_in<Form>;
  if constexpr (check_logit_type<
                    std::conditional_t<continuous_type<T>, element_of<const X>, T>>()) {
    Device::engine(normalises_logits())(
        call, detail::as_options<Device>(call.op, options),
        Device::kernel(normalises<canonical<T>, canonical<element_of<const X>>>()));
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Turns each row of the last axis into the probabilities that `categorical` draws from under
/// `options`, with 0 for what they cut.
///
///     strew::softmax_(logits, {.temperature = 0.8, .top_p = 0.95});
template <detail::tensor_like X, detail::options_like O = sampling_options>
auto softmax_(X&& logits, const O& options = {}) {
  return detail::softmax<std::remove_reference_t<X>>(
      detail::in_place("softmax_", std::forward<X>(logits)), options);
}

/// `softmax_` on a copy of `logits`, which it returns.
///
///     auto probabilities = strew::softmax(logits);
template <detail::tensor_like X, detail::options_like O = sampling_options>
[[nodiscard]] auto softmax(const X& logits, const O& options = {}) {
  return detail::softmax<X>(detail::out_of_place("softmax", logits), options);
}

/// `softmax` with its result written to `out`, of any floating type.
///
///     strew::softmax(strew::into(probabilities), logits, settings);
template <class Out, detail::tensor_like X, detail::options_like O = sampling_options>
auto softmax(const detail::into_target<Out>& out, const X& logits, const O& options = {}) {
  using Device = detail::device_of<Out>;
  const auto make_x = [&] { return detail::as_input<Device>("softmax", logits); };
  return detail::softmax<X>(
      detail::form<detail::element_of<Out>, Device, decltype(make_x())>("softmax", make_x, out),
      options);
}

STREW_USAGE(softmax_, "(logits[, options]), along the last axis")
STREW_USAGE(softmax, "([into(out),] logits[, options]), along the last axis")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
