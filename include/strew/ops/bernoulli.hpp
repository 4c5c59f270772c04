#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class P, class G>
auto bernoulli(Form&& call, const P& p, G& gen) {
  return detail::sample<distribution::bernoulli, typename probability_type<P>::type>(call, gen, p);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to 1 with probability `p`, and otherwise to 0. `p` is a scalar or a
/// tensor that broadcasts.
///
///     strew::bernoulli_(keep, 0.9, gen);
template <detail::tensor_like X, detail::parameter_like P = double,
          detail::any_generator G = detail::no_generator_type>
auto bernoulli_(X&& x, const P& p = 0.5, G&& gen = detail::no_generator) {
  return detail::bernoulli(detail::in_place("bernoulli_", std::forward<X>(x)), p, gen);
}

/// `bernoulli_` with p = 0.5.
///
///     strew::bernoulli_(coin_flips, gen);
template <detail::tensor_like X, detail::any_generator G>
auto bernoulli_(X&& x, G&& gen) {
  return strew::bernoulli_(std::forward<X>(x), 0.5, gen);
}

/// Returns a new tensor of Bernoulli samples.
///
///     auto keep = strew::bernoulli(0.9, {batch, 1, 1}, gen);
template <class T = bool, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto bernoulli(const P& p, const detail::axis_list& shape,
                             G&& gen = detail::no_generator) {
  return detail::bernoulli(detail::of_shape<T, detail::device_among<P, G>>("bernoulli", shape), p,
                           gen);
}

/// Returns one Bernoulli sample for each element of the tensor `p`.
///
///     auto spikes = strew::bernoulli<float>(rates, gen);
template <class T = bool, detail::tensor_like P,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto bernoulli(const P& p, G&& gen = detail::no_generator) {
  using Real = typename detail::probability_type<P>::type;
  return detail::sample_like_parameters<detail::distribution::bernoulli, T, Real>("bernoulli", gen,
                                                                                  p);
}

STREW_USAGE(bernoulli_, "(x[, p][, gen]), where gen is a strew::generator")
STREW_USAGE(bernoulli, "<T>(p, shape[, gen]); only a tensor p needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
