#pragma once

#include "strew/arguments/logits.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/kernels/tokens.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class X, class Form, class O, class G>
auto categorical(Form& call, const O& options, G& gen) {
  using Device = device_in<Form>;
  if constexpr (check_logit_type<element_of<const X>>()) {
    draw_spec<typename Device::kernels> draws;
    detail::draw_with<Device, draws_token<canonical<element_of<const X>>>>(
        gen, draws, [&](const auto& kernels) {
          return Device::engine(draws_tokens())(call, detail::as_options<Device>(call.op, options),
                                                draws, greatest_index<element_in<Form>>(), kernels);
        });
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Draws an index from each row of the last axis, by the softmax of its logits under `options`: one
/// `sampling_options`, or one for each index of axis 0. The generator advances by 1 for each row.
///
///     auto tokens = strew::categorical(logits, {.temperature = 0.8, .top_k = 40, .top_p = 0.95}, gen);
template <detail::tensor_like X, detail::options_like O = sampling_options,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto categorical(const X& logits, const O& options = {},
                               G&& gen = detail::no_generator) {
  using Device = detail::device_of<const X>;
  const auto make_x = [&] { return detail::as_input<Device>("categorical", logits); };
  detail::fresh_form<std::int64_t, Device, decltype(make_x())> call("categorical", make_x);
  call.out = detail::shape_input<Device, std::int64_t>({});
  return detail::categorical<X>(call, options, gen);
}

/// `categorical` with no cut, at the temperature 1.
///
///     auto actions = strew::categorical(policy_logits, gen);
template <detail::tensor_like X, detail::any_generator G>
[[nodiscard]] auto categorical(const X& logits, G&& gen) {
  return strew::categorical(logits, sampling_options(), gen);
}

/// `categorical` with its result written to `out`, of any integer type that holds the indices. It
/// lacks the last axis, or has the length 1 on it.
///
///     strew::categorical(strew::into(next), logits, settings, strew::per_row(gens));
template <class Out, detail::tensor_like X, detail::options_like O = sampling_options,
          detail::any_generator G = detail::no_generator_type>
auto categorical(const detail::into_target<Out>& out, const X& logits, const O& options = {},
                 G&& gen = detail::no_generator) {
  using Device = detail::device_of<Out>;
  const auto make_x = [&] { return detail::as_input<Device>("categorical", logits); };
  detail::form<detail::element_of<Out>, Device, decltype(make_x())> call("categorical", make_x,
                                                                         out);
  return detail::categorical<X>(call, options, gen);
}

/// The same with no cut, at the temperature 1.
///
///     strew::categorical(strew::into(actions), policy_logits, gen);
template <class Out, detail::tensor_like X, detail::any_generator G>
auto categorical(const detail::into_target<Out>& out, const X& logits, G&& gen) {
  return strew::categorical(out, logits, sampling_options(), gen);
}

STREW_USAGE(categorical, "([into(out),] logits[, options][, gen]), with one sampling_options or a "
                         "contiguous range of them")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
