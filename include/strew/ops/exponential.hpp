#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to an exponential sample, which is never 0. `rate` is a scalar or a
/// tensor that broadcasts.
///
///     strew::exponential_(waits, 0.5, gen);
template <detail::tensor_like X, detail::parameter_like R = double,
          detail::any_generator G = detail::no_generator_type>
auto exponential_(X&& x, const R& rate = 1, G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::exponential>(
      detail::in_place("exponential_", std::forward<X>(x)), gen, rate);
}

/// `exponential_` with the rate 1.
///
///     strew::exponential_(noise, gen);
template <detail::tensor_like X, detail::any_generator G>
auto exponential_(X&& x, G&& gen) {
  return strew::exponential_(std::forward<X>(x), 1.0, gen);
}

/// Returns a new tensor of `exponential_` samples.
///
///     auto noise = strew::exponential<float>(1, {batch, vocabulary}, gen);
template <class T = detail::widest_parameter, detail::parameter_like R,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto exponential(const R& rate, const detail::axis_list& shape,
                               G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::exponential, T>("exponential", shape, gen,
                                                                    rate);
}

/// The same, in the shape that the parameters broadcast to. One must be a tensor.
///
///     auto waits = strew::exponential<float>(rates, gen);
template <class T = detail::widest_parameter, detail::parameter_like R,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<R>)
[[nodiscard]] auto exponential(const R& rate, G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::exponential, T>("exponential", gen,
                                                                              rate);
}

STREW_USAGE(exponential_, "(x[, rate][, gen]), where gen is a strew::generator")
STREW_USAGE(exponential, "<T>(rate, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
