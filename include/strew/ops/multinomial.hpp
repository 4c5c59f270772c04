#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/kernels/categories.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class W, class G>
auto multinomial(Form&& call, const W& weights, integer count, bool replacement, G& gen) {
  using Device = device_in<Form>;
  using Weight = element_of<const W>;
  if constexpr (continuous_type<Weight> || count_type<Weight>) {
    static constexpr parameter_rule rules[] = {{"weights", allowed::not_negative}};
    auto held =
        detail::as_parameter<Device, real_of<weighed_as<Weight>>>(call.op, "weights", weights);
    const parameter<typename Device::kernels> erased = held;
    draw_spec<typename Device::kernels> draws{.rules = rules, .parameters = &erased};
    detail::draw_with<Device, weighs<canonical<Weight>>>(gen, draws, [&](const auto& kernels) {
      return Device::engine(draws_categories())(call, draws, count, replacement,
                                                greatest_index<element_in<Form>>(), kernels);
    });
  } else {
    static_assert(never<W>, "strew: weights must be half, bfloat16, float, double or integers; "
                            "convert them first, as with xt::cast<T>(strew::as_xtensor(view))");
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns `count` indices for each row of the last axis, each as likely as its weight. The weights
/// need not sum to 1. The generator advances by `count` for each row.
///
///     auto next_tokens = strew::multinomial(probabilities, 1, true, gen);
template <detail::tensor_like W, detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto multinomial(const W& weights, detail::integer count, bool replacement,
                               G&& gen = detail::no_generator) {
  return detail::multinomial(
      detail::of_shape<std::int64_t, detail::device_of<const W>>("multinomial", {}), weights, count,
      replacement, gen);
}

/// `multinomial` with its result written to `out`, of any integer type that holds the indices.
///
///     strew::multinomial(strew::into(next_tokens), probabilities, 1, true, gen);
template <class Out, detail::tensor_like W, detail::any_generator G = detail::no_generator_type>
auto multinomial(const detail::into_target<Out>& out, const W& weights, detail::integer count,
                 bool replacement, G&& gen = detail::no_generator) {
  using Device = detail::device_of<Out>;
  using T = detail::element_of<Out>;
  return detail::multinomial(
      detail::form<T, Device>("multinomial", detail::empty_input<Device>, out), weights, count,
      replacement, gen);
}

STREW_USAGE(multinomial, "([into(out),] weights, count, replacement[, gen])")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
