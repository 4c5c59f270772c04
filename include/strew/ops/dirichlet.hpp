#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/kernels/dirichlet.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class C, class G>
auto dirichlet(Form&& call, const C& concentration, shape_from from, G& gen) {
  using Device = device_in<Form>;
  using T = element_in<Form>;
  if constexpr (continuous_type<T>) {
    static constexpr parameter_rule rules[] = {{"concentration", allowed::not_negative}};
    auto held = detail::as_parameter<Device, real_of<T>>(call.op, rules[0].name, concentration);
    const parameter<typename Device::kernels> erased = held;
    draw_spec<typename Device::kernels> draws{.rules = rules, .parameters = &erased};
    detail::draw_with<Device, draws_shares<canonical<T>>>(gen, draws, [&](const auto& kernels) {
      return Device::engine(draws_dirichlet())(
          call, draws, scalar_input<Device, real_of<T>>(load_element<real_of<T>>(erased.scalar)),
          from, kernels);
    });
  } else {
    detail::refuse_element_type<T>();
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each row of the last axis of `x` to a Dirichlet sample, which sums to 1. `concentration` is
/// a scalar or a tensor that broadcasts, and where it is 0, so is the result.
///
///     strew::dirichlet_(noise, 0.03, gen);
template <detail::tensor_like X, detail::parameter_like C,
          detail::any_generator G = detail::no_generator_type>
auto dirichlet_(X&& x, const C& concentration, G&& gen = detail::no_generator) {
  return detail::dirichlet(detail::in_place("dirichlet_", std::forward<X>(x)), concentration,
                           detail::shape_from::call, gen);
}

/// Returns a new tensor of `dirichlet_` samples.
///
///     auto noise = strew::dirichlet<float>(0.03, {games, moves}, gen);
template <class T = detail::widest_parameter, detail::parameter_like C,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto dirichlet(const C& concentration, const detail::axis_list& shape,
                             G&& gen = detail::no_generator) {
  return detail::dirichlet(
      detail::of_shape<detail::real_result<T, C>, detail::device_among<G, C>>("dirichlet", shape),
      concentration, detail::shape_from::call, gen);
}

/// The same, in the shape of a tensor of concentrations.
///
///     auto topics = strew::dirichlet(counts, gen);
template <class T = detail::widest_parameter, detail::tensor_like C,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto dirichlet(const C& concentration, G&& gen = detail::no_generator) {
  return detail::dirichlet(
      detail::of_shape<detail::real_result<T, C>, detail::device_among<G, C>>("dirichlet", {}),
      concentration, detail::shape_from::parameters, gen);
}

STREW_USAGE(dirichlet_, "(x, concentration[, gen]), where gen is a strew::generator")
STREW_USAGE(dirichlet, "<T>(concentration, shape[, gen]); only a tensor needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
