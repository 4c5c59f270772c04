#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to mean + std * z, with z standard normal. `mean` and `std` are scalars
/// or tensors that broadcast.
///
///     strew::normal_(x, 0, 0.02, gen);
template <detail::tensor_like X, detail::parameter_like M = double,
          detail::parameter_like S = double, detail::any_generator G = detail::no_generator_type>
auto normal_(X&& x, const M& mean = 0, const S& std = 1, G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::normal>(
      detail::in_place("normal_", std::forward<X>(x)), gen, mean, std);
}

/// `normal_` with mean 0 and std 1.
///
///     strew::normal_(x, gen);
template <detail::tensor_like X, detail::any_generator G>
auto normal_(X&& x, G&& gen) {
  return strew::normal_(std::forward<X>(x), 0.0, 1.0, gen);
}

/// Returns a new tensor of `normal_` samples.
///
///     auto x = strew::normal<float>(0, 0.02, {512, 64}, gen);
template <class T = detail::widest_parameter, detail::parameter_like M, detail::parameter_like S,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto normal(const M& mean, const S& std, const detail::axis_list& shape,
                          G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::normal, T>("normal", shape, gen, mean, std);
}

/// The same, in the shape that `mean` and `std` broadcast to. One of them must be a tensor.
///
///     auto x = strew::normal<float>(means, 0.5, gen);
template <class T = detail::widest_parameter, detail::parameter_like M, detail::parameter_like S,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<M> || !detail::real_like<S>)
[[nodiscard]] auto normal(const M& mean, const S& std, G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::normal, T>("normal", gen, mean, std);
}

STREW_USAGE(normal_, "(x[, mean, std][, gen]), where gen is a strew::generator")
STREW_USAGE(normal, "<T>(mean, std, shape[, gen]); only a tensor mean or std needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
