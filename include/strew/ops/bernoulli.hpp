#pragma once

#include "strew/ops/sampling.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// A type that holds p exactly.
template <class P>
struct probability_type : std::type_identity<double> {};

template <tensor_like P>
struct probability_type<P> : std::type_identity<real_of<element_of<const P>>> {};

template <class Form, class P, class G>
auto bernoulli(Form&& form, const P& given, G& gen) {
  using Real = typename probability_type<P>::type;
  const auto& tensor = detail::as_parameter(form.op, given);
  parameter p = detail::erase_parameter<Real>(form.op, "p", tensor);
  const allowed_values probabilities{Real{0}, Real{1}, "in [0, 1]"};
  p.check_shape_or_scalar(form.op, "p", form.x.axes, probabilities);
  form.check_destination(form.x.axes);
  p.check_elements(form.op, "p", probabilities);
  parameter no_scale(Real{0});
  return detail::sample<distribution::bernoulli, Real>(form, p, no_scale, gen);
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Sets each element of `x` to 1 with probability `p`, and otherwise to 0. `p` is a scalar or a
/// floating tensor that broadcasts.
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
auto bernoulli(const P& p, const detail::axis_list& shape, G&& gen = detail::no_generator) {
  return detail::bernoulli(detail::of_shape<T>("bernoulli", shape), p, gen);
}

/// Returns one Bernoulli sample for each element of the tensor `p`.
///
///     auto spikes = strew::bernoulli<float>(rates, gen);
template <class T = bool, detail::tensor_like P,
          detail::any_generator G = detail::no_generator_type>
auto bernoulli(const P& p, G&& gen = detail::no_generator) {
  const auto& tensor = detail::as_parameter("bernoulli", p);
  return detail::bernoulli(detail::of_shape<T>("bernoulli", detail::shape_of_parameter(tensor)),
                           tensor, gen);
}

STREW_USAGE(bernoulli_, "(x[, p][, gen]), where gen is a strew::generator")
STREW_USAGE(bernoulli, "<T>(p, shape[, gen]); only a tensor p needs no shape")

} // namespace STREW_BUILD
} // namespace strew
