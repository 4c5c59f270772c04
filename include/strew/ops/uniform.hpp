#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class L, class H, class G>
auto uniform(Form&& request, const L& low, const H& high, G& gen) {
  // Another element type is refused by `sample`.
  using T =
      canonical<std::conditional_t<continuous_type<element_in<Form>>, element_in<Form>, float>>;
  real_of<T> made[4] = {};
  scalar::law<distribution::uniform>::from_bounds<T>(
      request.op, detail::checked_scalar<double>(request.op, "low", low),
      detail::checked_scalar<double>(request.op, "high", high),
      {detail::widened(low), detail::widened(high)}, made);
  return detail::sample_continuous<distribution::uniform>(request, gen, made[0], made[1], made[2],
                                                          made[3]);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to a uniform sample that lies in [low, high) even after rounding.
///
///     strew::uniform_(weights, -0.1, 0.1, gen);
template <detail::tensor_like X, detail::real_type L, detail::real_type H,
          detail::any_generator G = detail::no_generator_type>
auto uniform_(X&& x, const L& low, const H& high, G&& gen = detail::no_generator) {
  return detail::uniform(detail::in_place("uniform_", std::forward<X>(x)), low, high, gen);
}

/// Returns a new tensor of `uniform_` samples.
///
///     auto times = strew::uniform<float>(0, 1, {batch}, gen);
template <class T = float, detail::real_type L, detail::real_type H,
          detail::any_generator G = detail::no_generator_type>
auto uniform(const L& low, const H& high, const detail::axis_list& shape,
             G&& gen = detail::no_generator) {
  return detail::uniform(detail::of_shape<T, detail::device_among<L, H, G>>("uniform", shape), low,
                         high, gen);
}

STREW_USAGE(uniform_, "(x, low, high[, gen]), with both bounds, where gen is a strew::generator")
STREW_USAGE(uniform, "<T>(low, high, shape[, gen]), where gen is a strew::generator")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
