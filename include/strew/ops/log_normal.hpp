#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to exp(mean + std * z), with z standard normal. `mean` and `std` are
/// scalars or tensors that broadcast.
///
///     strew::log_normal_(x, -1.2, 1.2, gen);
template <detail::tensor_like X, detail::parameter_like M = double,
          detail::parameter_like S = double, detail::any_generator G = detail::no_generator_type>
auto log_normal_(X&& x, const M& mean = 1, const S& std = 2, G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::log_normal>(
      detail::in_place("log_normal_", std::forward<X>(x)), gen, mean, std);
}

/// `log_normal_` with mean 1 and std 2.
///
///     strew::log_normal_(x, gen);
template <detail::tensor_like X, detail::any_generator G>
auto log_normal_(X&& x, G&& gen) {
  return strew::log_normal_(std::forward<X>(x), 1.0, 2.0, gen);
}

/// Returns a new tensor of `log_normal_` samples.
///
///     auto x = strew::log_normal<float>(-1.2, 1.2, {512, 64}, gen);
template <class T = detail::widest_parameter, detail::parameter_like M, detail::parameter_like S,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto log_normal(const M& mean, const S& std, const detail::axis_list& shape,
                              G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::log_normal, T>("log_normal", shape, gen, mean,
                                                                   std);
}

/// The same, in the shape that `mean` and `std` broadcast to. One of them must be a tensor.
///
///     auto x = strew::log_normal<float>(means, 0.5, gen);
template <class T = detail::widest_parameter, detail::parameter_like M, detail::parameter_like S,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<M> || !detail::real_like<S>)
[[nodiscard]] auto log_normal(const M& mean, const S& std, G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::log_normal, T>("log_normal", gen,
                                                                             mean, std);
}

STREW_USAGE(log_normal_, "(x[, mean, std][, gen]), where gen is a strew::generator")
STREW_USAGE(log_normal, "<T>(mean, std, shape[, gen]); only a tensor mean or std needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
