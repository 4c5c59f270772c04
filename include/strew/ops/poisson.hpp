#pragma once

#include "strew/arguments/counts.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to a Poisson count with the mean `rate`, which is a scalar or a
/// tensor that broadcasts. The count does not depend on the element type, which must hold
/// the numbers up to rate + 12 sqrt(rate) + 40.
///
///     strew::poisson_(arrivals, 4.5, gen);
template <detail::tensor_like X, detail::parameter_like R,
          detail::any_generator G = detail::no_generator_type>
auto poisson_(X&& x, const R& rate, G&& gen = detail::no_generator) {
  return detail::sample_counts<detail::distribution::poisson>(
      detail::in_place("poisson_", std::forward<X>(x)), gen, rate);
}

/// Returns a new tensor of `poisson_` counts.
///
///     auto jumps = strew::poisson(0.1, {paths, steps}, gen);
template <class T = std::int64_t, detail::parameter_like R,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto poisson(const R& rate, const detail::axis_list& shape,
                           G&& gen = detail::no_generator) {
  return detail::sample_counts<detail::distribution::poisson>(
      detail::of_shape<T, detail::device_among<R, G>>("poisson", shape), gen, rate);
}

/// The same, in the shape of a tensor of rates.
///
///     auto photons = strew::poisson<float>(brightness, gen);
template <class T = std::int64_t, detail::parameter_like R,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<R>)
[[nodiscard]] auto poisson(const R& rate, G&& gen = detail::no_generator) {
  return detail::sample_counts<detail::distribution::poisson, detail::shape_from::parameters>(
      detail::of_shape<T, detail::device_among<R, G>>("poisson", {}), gen, rate);
}

STREW_USAGE(poisson_, "(x, rate[, gen]), where gen is a strew::generator")
STREW_USAGE(poisson, "<T>(rate, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
