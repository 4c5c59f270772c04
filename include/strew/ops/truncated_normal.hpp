#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to a normal sample, given that it lies in [low, high]. The bounds are
/// values, not sigmas, and may be infinite. Each parameter is a scalar or a tensor that
/// broadcasts.
///
///     strew::truncated_normal_(weights, 0, 0.02, -0.04, 0.04, gen);
template <detail::tensor_like X, detail::parameter_like M, detail::parameter_like S,
          detail::parameter_like L, detail::parameter_like H,
          detail::any_generator G = detail::no_generator_type>
auto truncated_normal_(X&& x, const M& mean, const S& std, const L& low, const H& high,
                       G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::truncated_normal>(
      detail::in_place("truncated_normal_", std::forward<X>(x)), gen, mean, std, low, high);
}

/// Returns a new tensor of `truncated_normal_` samples.
///
///     auto weights = strew::truncated_normal<float>(0, 0.02, -0.04, 0.04, {512, 64}, gen);
template <class T = detail::widest_parameter, detail::parameter_like M, detail::parameter_like S,
          detail::parameter_like L, detail::parameter_like H,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto truncated_normal(const M& mean, const S& std, const L& low, const H& high,
                                    const detail::axis_list& shape,
                                    G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::truncated_normal, T>("truncated_normal", shape,
                                                                         gen, mean, std, low, high);
}

/// The same, in the shape that the parameters broadcast to. One must be a tensor.
///
///     auto x = strew::truncated_normal<float>(means, 1, 0, INFINITY, gen);
template <class T = detail::widest_parameter, detail::parameter_like M, detail::parameter_like S,
          detail::parameter_like L, detail::parameter_like H,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<M> || !detail::real_like<S> || !detail::real_like<L> ||
           !detail::real_like<H>)
[[nodiscard]] auto truncated_normal(const M& mean, const S& std, const L& low, const H& high,
                                    G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::truncated_normal, T>(
      "truncated_normal", gen, mean, std, low, high);
}

STREW_USAGE(truncated_normal_, "(x, mean, std, low, high[, gen]), where gen is a strew::generator")
STREW_USAGE(truncated_normal,
            "<T>(mean, std, low, high, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
