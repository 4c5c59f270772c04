#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to a uniform sample that lies in [low, high) even after rounding. The
/// bounds are scalars or tensors that broadcast.
///
///     strew::uniform_(weights, -0.1, 0.1, gen);
template <detail::tensor_like X, detail::parameter_like L, detail::parameter_like H,
          detail::any_generator G = detail::no_generator_type>
auto uniform_(X&& x, const L& low, const H& high, G&& gen = detail::no_generator) {
  return detail::sample_continuous<detail::distribution::uniform>(
      detail::in_place("uniform_", std::forward<X>(x)), gen, low, high);
}

/// Returns a new tensor of `uniform_` samples.
///
///     auto times = strew::uniform<float>(0, 1, {batch}, gen);
template <class T = detail::widest_parameter, detail::parameter_like L, detail::parameter_like H,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto uniform(const L& low, const H& high, const detail::axis_list& shape,
                           G&& gen = detail::no_generator) {
  return detail::sample_fresh<detail::distribution::uniform, T>("uniform", shape, gen, low, high);
}

/// The same, in the shape that the parameters broadcast to. One must be a tensor.
///
///     auto points = strew::uniform<float>(corners, 1, gen);
template <class T = detail::widest_parameter, detail::parameter_like L, detail::parameter_like H,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::real_like<L> || !detail::real_like<H>)
[[nodiscard]] auto uniform(const L& low, const H& high, G&& gen = detail::no_generator) {
  return detail::sample_like_parameters<detail::distribution::uniform, T>("uniform", gen, low,
                                                                          high);
}

STREW_USAGE(uniform_, "(x, low, high[, gen]), with both bounds, where gen is a strew::generator")
STREW_USAGE(uniform, "<T>(low, high, shape[, gen]); only a tensor parameter needs no shape")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
