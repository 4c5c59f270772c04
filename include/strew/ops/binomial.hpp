#pragma once

#include "strew/arguments/counts.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to the successes in `count` trials that each succeed with probability
/// `p`. Each parameter is a scalar or a tensor that broadcasts. The result does not depend on the
/// element type, which must hold the numbers up to `count`.
///
///     strew::binomial_(recovered, infected, 0.1, gen);
template <detail::tensor_like X, detail::parameter_like N, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
auto binomial_(X&& x, const N& count, const P& p, G&& gen = detail::no_generator) {
  return detail::sample_counts<detail::distribution::binomial>(
      detail::in_place("binomial_", std::forward<X>(x)), gen, count, p);
}

/// Returns a new tensor of `binomial_` counts.
///
///     auto heads = strew::binomial(20, 0.5, {games}, gen);
template <class T = std::int64_t, detail::parameter_like N, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto binomial(const N& count, const P& p, const detail::axis_list& shape,
                            G&& gen = detail::no_generator) {
  return detail::sample_counts<detail::distribution::binomial>(
      detail::of_shape<T, detail::device_among<N, P, G>>("binomial", shape), gen, count, p);
}

/// The same, in the shape that the parameters broadcast to. One must be a tensor.
///
///     auto infections = strew::binomial(susceptible, risk, gen);
template <class T = std::int64_t, detail::parameter_like N, detail::parameter_like P,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<N> || !detail::real_like<P>)
[[nodiscard]] auto binomial(const N& count, const P& p, G&& gen = detail::no_generator) {
  return detail::sample_counts<detail::distribution::binomial, detail::shape_from::parameters>(
      detail::of_shape<T, detail::device_among<N, P, G>>("binomial", {}), gen, count, p);
}

STREW_USAGE(binomial_, "(x, count, p[, gen]), where gen is a strew::generator")
STREW_USAGE(binomial, "<T>(count, p, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
