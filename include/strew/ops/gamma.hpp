#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to a gamma sample with the mean `concentration` times `scale`, which is
/// never 0. Each parameter is a scalar or a tensor that broadcasts.
///
///     strew::gamma_(durations, 2.5, 4.0, gen);
template <detail::tensor_like X, detail::parameter_like C, detail::parameter_like S = double,
          detail::any_generator G = detail::no_generator_type>
auto gamma_(X&& x, const C& concentration, const S& scale = 1, G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::gamma>(
      detail::in_place("gamma_", std::forward<X>(x)), gen, concentration, scale);
}

/// `gamma_` with the scale 1.
///
///     strew::gamma_(weights, 0.3, gen);
template <detail::tensor_like X, detail::parameter_like C, detail::any_generator G>
auto gamma_(X&& x, const C& concentration, G&& gen) {
  return strew::gamma_(std::forward<X>(x), concentration, 1.0, gen);
}

/// Returns a new tensor of `gamma_` samples.
///
///     auto weights = strew::gamma<float>(0.3, 1, {batch}, gen);
template <class T = detail::widest_parameter, detail::parameter_like C, detail::parameter_like S,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto gamma(const C& concentration, const S& scale, const detail::axis_list& shape,
                         G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::gamma, T>("gamma", shape, gen, concentration,
                                                              scale);
}

/// The same, in the shape that the parameters broadcast to. One must be a tensor.
///
///     auto shares = strew::gamma<double>(concentrations, 1, gen);
template <class T = detail::widest_parameter, detail::parameter_like C, detail::parameter_like S,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<C> || !detail::real_like<S>)
[[nodiscard]] auto gamma(const C& concentration, const S& scale, G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::gamma, T>("gamma", gen, concentration,
                                                                        scale);
}

STREW_USAGE(gamma_, "(x, concentration[, scale][, gen]), where gen is a strew::generator")
STREW_USAGE(gamma,
            "<T>(concentration, scale, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
