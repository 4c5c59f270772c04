#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to a beta sample in [0, 1], with the mean a / (a + b). Each parameter
/// is a scalar or a tensor that broadcasts.
///
///     strew::beta_(mixing, 0.2, 0.2, gen);
template <detail::tensor_like X, detail::parameter_like A, detail::parameter_like B,
          detail::any_generator G = detail::no_generator_type>
auto beta_(X&& x, const A& a, const B& b, G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::beta>(
      detail::in_place("beta_", std::forward<X>(x)), gen, a, b);
}

/// Returns a new tensor of `beta_` samples.
///
///     auto mixing = strew::beta<float>(0.2, 0.2, {batch}, gen);
template <class T = detail::widest_parameter, detail::parameter_like A, detail::parameter_like B,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto beta(const A& a, const B& b, const detail::axis_list& shape,
                        G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::beta, T>("beta", shape, gen, a, b);
}

/// The same, in the shape that the parameters broadcast to. One must be a tensor.
///
///     auto rates = strew::beta(wins, losses, gen);
template <class T = detail::widest_parameter, detail::parameter_like A, detail::parameter_like B,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<A> || !detail::real_like<B>)
[[nodiscard]] auto beta(const A& a, const B& b, G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::beta, T>("beta", gen, a, b);
}

STREW_USAGE(beta_, "(x, a, b[, gen]), where gen is a strew::generator")
STREW_USAGE(beta, "<T>(a, b, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
