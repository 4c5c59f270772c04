#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// `x` is read as a parameter. `open(make_x)` returns the call, given an input with its shape.
template <class Device, class X, class P, class G>
auto dropout(const char* op, const X& x, const P& p, G& gen, const auto& open) {
  using T = element_of<const X>;
  using Chance = typename probability_type<P>::type;
  if constexpr (continuous_type<T>) {
    auto values = detail::as_parameter<Device, real_of<T>>(op, "x", x);
    auto call = open([&] { return shape_input<Device, T>(values.tensor.axes); });
    detail::draw<distribution::dropout, canonical<T>, Chance, Device, true>(
        call, gen, shape_from::call, {detail::as_parameter<Device, Chance>(op, "p", p), values});
    return call.result();
  } else {
    detail::refuse_element_type<T>();
    return open(empty_input<Device>).result();
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets to +0 each element where `bernoulli(p)` would draw 1, and multiplies the others by
/// 1 / (1 - p). The same call on the gradient, with a copy of the generator, is the backward pass.
///
///     strew::dropout_(activations, 0.1, gen);
template <detail::tensor_like X, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
auto dropout_(X&& x, const P& p, G&& gen = detail::no_generator) {
  return detail::dropout<detail::device_of<X>>("dropout_", x, p, gen, [&](const auto& /*make_x*/) {
    return detail::in_place("dropout_", std::forward<X>(x));
  });
}

/// `dropout_` on a copy of `x`, which it returns.
///
///     auto thinned = strew::dropout(activations, 0.1, gen);
template <detail::tensor_like X, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto dropout(const X& x, const P& p, G&& gen = detail::no_generator) {
  using Device = detail::device_of<const X>;
  return detail::dropout<Device>("dropout", x, p, gen, [](const auto& make_x) {
    return detail::fresh_form<detail::element_of<const X>, Device>("dropout", make_x);
  });
}

/// `dropout` with its result written to `out`.
///
///     strew::dropout(strew::into(out), activations, 0.1, gen);
template <class Out, detail::tensor_like X, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
auto dropout(const detail::into_target<Out>& out, const X& x, const P& p,
             G&& gen = detail::no_generator) {
  using Device = detail::device_of<Out>;
  using T = detail::element_of<Out>;
  detail::require_type_of_x<X, T>();
  return detail::dropout<Device>("dropout", x, p, gen, [&](const auto& make_x) {
    return detail::form<T, Device>("dropout", make_x, out);
  });
}

STREW_USAGE(dropout_, "(x, p[, gen]), where gen is a strew::generator")
STREW_USAGE(dropout, "([into(out),] x, p[, gen]), where gen is a strew::generator")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
