#pragma once

#include <limits>

#include "strew/ops/forms.hpp"
#include "strew/random/draw.hpp"
#include "strew/random/torch_generator.hpp"

// What the random ops share.

namespace strew::detail::inline STREW_BUILD {

template <class G>
concept any_generator = std::same_as<std::remove_cvref_t<G>, generator> ||
                        std::same_as<std::remove_cvref_t<G>, torch_generator> ||
                        std::same_as<std::remove_cvref_t<G>, default_generator>;

/// The type of a generator argument that is left out.
using no_generator_type = const default_generator&;

template <class P>
concept parameter_like = real_type<P> || tensor_like<const P>;

template <class T>
concept continuous_type = floating_type<T> && sizeof(T) <= 8;

/// A scalar as it is, or a floating tensor with memory.
template <class P>
decltype(auto) as_parameter(const char* op, const P& given) {
  if constexpr (real_type<P>) {
    return (given);
  } else if constexpr (floating_type<element_of<const P>>) {
    return detail::materialize(op, given);
  } else {
    static_assert(
        real_type<P>,
        "strew: a tensor parameter must have a floating type; convert it first, as with xt::cast");
    return tensor_view<const float>();
  }
}

/// The result refers to `given`, and may be used only while that lives.
template <class Real, class P>
parameter erase_parameter(const char* op, const char* name, const P& given) {
  if constexpr (real_type<P>) {
    return {detail::checked_scalar<Real>(op, name, given), detail::widened(given)};
  } else {
    using From = element_of<const P>;
    const auto describe = [](const std::byte* element) -> message_part {
      return detail::widened(load_element<From>(element));
    };
    if constexpr (std::same_as<From, Real>) {
      return {detail::erase(given), nullptr, describe, size_of<Real>};
    } else {
      return {detail::erase(given), STREW_KERNEL(convert_elements<Real, From>), describe,
              size_of<Real>};
    }
  }
}

template <class P>
layout shape_of_parameter(const P& given) {
  if constexpr (real_type<P>) {
    return {};
  } else {
    return broadcast(layout(), detail::erase(given).axes);
  }
}

/// Fills the call's result, once the parameters are checked.
template <distribution Law, class Real, class Form, class G>
auto sample(Form& form, parameter& location, parameter& scale, G& gen, double least = 0,
            double greatest = 0) {
  using T = element_in<Form>;
  constexpr bool can_advance = !std::is_const_v<G> || philox_generator<G>;
  constexpr bool can_hold = Law == distribution::bernoulli ? real_type<T> : continuous_type<T>;
  static_assert(can_advance,
                "strew: drawing advances the generator, so it cannot be const; pass a copy");
  static_assert(can_hold || Law != distribution::bernoulli,
                "strew: bernoulli writes bool, integer or floating types");
  static_assert(
      can_hold || Law == distribution::bernoulli,
      "strew: this distribution writes half, bfloat16, float or double; for a 16-bit float of your "
      "own, specialise strew::element_traits");
  const operand& out = form.open(form.x.axes);
  location.bind(out);
  scale.bind(out);
  if constexpr (can_advance && can_hold) {
    draw<Law, T, Real>(sample_job{out, location, scale, least, greatest}, gen);
  }
  return form.result();
}

/// normal and log_normal, which differ in whether std may be 0.
template <distribution Law, class Form, class M, class S, class G>
auto sample_gaussian(Form&& form, const M& given_mean, const S& given_std, G& gen) {
  using Real = real_of<element_in<Form>>;
  using limits = std::numeric_limits<Real>;
  const auto& mean_tensor = detail::as_parameter(form.op, given_mean);
  const auto& std_tensor = detail::as_parameter(form.op, given_std);
  parameter mean = detail::erase_parameter<Real>(form.op, "mean", mean_tensor);
  parameter std = detail::erase_parameter<Real>(form.op, "std", std_tensor);
  const allowed_values means{limits::lowest(), limits::max(), "finite"};
  const auto stds = Law == distribution::normal
                        ? allowed_values{Real{0}, limits::max(), "finite and at least 0"}
                        : allowed_values{limits::denorm_min(), limits::max(), "finite and above 0"};
  mean.check_shape_or_scalar(form.op, "mean", form.x.axes, means);
  std.check_shape_or_scalar(form.op, "std", form.x.axes, stds);
  form.check_destination(form.x.axes);
  mean.check_elements(form.op, "mean", means);
  std.check_elements(form.op, "std", stds);
  return detail::sample<Law, Real>(form, mean, std, gen);
}

/// The same, in the shape that the parameters broadcast to.
template <distribution Law, class T, class M, class S, class G>
auto sample_gaussian_like(const char* op, const M& given_mean, const S& given_std, G& gen) {
  const auto& mean = detail::as_parameter(op, given_mean);
  const auto& std = detail::as_parameter(op, given_std);
  const layout shape = common_shape(op, "mean", detail::shape_of_parameter(mean), "std",
                                    detail::shape_of_parameter(std), size_of<T>);
  return detail::sample_gaussian<Law>(of_shape<T>(op, shape), mean, std, gen);
}

} // namespace strew::detail::inline STREW_BUILD
