#pragma once

#include <algorithm>
#include <cmath>

#include "strew/ops/sampling.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// The value of `T` that is `steps` values above this one. A zero comes out as +0.
template <class T>
T neighbour(T value, int steps) {
  using word = bits_of<T>;
  constexpr auto sign = static_cast<word>(word{1} << (8 * sizeof(T) - 1));
  const auto bits = detail::load_element<word>(&value);
  const isize rank =
      ((bits & sign) != 0 ? -static_cast<isize>(bits ^ sign) : static_cast<isize>(bits)) + steps;
  const auto result =
      static_cast<word>(static_cast<word>(magnitude(rank)) | (rank < 0 ? sign : 0U));
  return load_element<T>(&result);
}

template <class T>
double largest_value() {
  if constexpr (float16_type<T>) {
    return element_traits<T>::format == float16_format::binary16 ? 65504 : 0x1.FEp127;
  } else {
    return std::numeric_limits<real_of<T>>::max();
  }
}

template <class Form, class G>
auto uniform(Form&& form, double low, double high, message_part given_low, message_part given_high,
             G& gen) {
  const traps_off quiet;
  low = quiet.admit(low);
  high = quiet.admit(high);
  // Another element type is refused by `sample`.
  using T = std::conditional_t<continuous_type<element_in<Form>>, element_in<Form>, float>;
  using Real = real_of<T>;
  if (!detail::is_finite(low) || !detail::is_finite(high) || low > high) {
    fail(error::invalid_argument, form.op,
         "low and high must be finite and in order, but are {} and {}", {given_low, given_high});
  }
  // Of an interval that is wider than the type's range, the part within that range is sampled.
  const double first = std::clamp(low, -largest_value<T>(), largest_value<T>());
  const double last = std::clamp(high, -largest_value<T>(), largest_value<T>());
  T least = detail::rounded_to<T>(first);
  T greatest = detail::rounded_to<T>(last);
  if (low == high) {
    least = greatest = detail::rounded_to<T>(low);
    if (!detail::is_finite(least)) {
      fail(error::invalid_argument, form.op,
           "low {} is outside the range of the {}-bit floating type", {given_low, 8 * sizeof(T)});
    }
  } else {
    least = detail::neighbour(least, detail::widened(least) < low ? 1 : 0);
    greatest = detail::neighbour(greatest, detail::widened(greatest) >= high ? -1 : 0);
    if (!detail::is_finite(least) || !detail::is_finite(greatest) ||
        detail::widened(least) > detail::widened(greatest)) {
      fail(error::invalid_argument, form.op, "[{}, {}) holds no value of the {}-bit element type",
           {given_low, given_high, 8 * sizeof(T)});
    }
  }
  // Halves, because the whole length may overflow.
  parameter middle(static_cast<Real>(ieee::fused(last, 0.5, first * 0.5)));
  parameter half_length(static_cast<Real>(ieee::fused(last, 0.5, first * -0.5)));
  return detail::sample<distribution::uniform, Real>(
      form, middle, half_length, gen, detail::widened(least), detail::widened(greatest));
}

template <class Form, real_type L, real_type H, class G>
auto uniform_between(Form&& form, const L& low, const H& high, G& gen) {
  return detail::uniform(form, detail::checked_scalar<double>(form.op, "low", low),
                         detail::checked_scalar<double>(form.op, "high", high),
                         detail::widened(low), detail::widened(high), gen);
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Sets each element of `x` to a uniform sample that lies in [low, high) even after rounding.
///
///     strew::uniform_(weights, -0.1, 0.1, gen);
template <detail::tensor_like X, detail::real_type L, detail::real_type H,
          detail::any_generator G = detail::no_generator_type>
auto uniform_(X&& x, const L& low, const H& high, G&& gen = detail::no_generator) {
  return detail::uniform_between(detail::in_place("uniform_", std::forward<X>(x)), low, high, gen);
}

/// Returns a new tensor of `uniform_` samples.
///
///     auto times = strew::uniform<float>(0, 1, {batch}, gen);
template <class T = float, detail::real_type L, detail::real_type H,
          detail::any_generator G = detail::no_generator_type>
auto uniform(const L& low, const H& high, const detail::axis_list& shape,
             G&& gen = detail::no_generator) {
  return detail::uniform_between(detail::of_shape<T>("uniform", shape), low, high, gen);
}

STREW_USAGE(uniform_, "(x, low, high[, gen]), with both bounds, where gen is a strew::generator")
STREW_USAGE(uniform, "<T>(low, high, shape[, gen]), where gen is a strew::generator")

} // namespace STREW_BUILD
} // namespace strew
