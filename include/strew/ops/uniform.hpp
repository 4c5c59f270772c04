#pragma once

#include <algorithm>
#include <cmath>

#include "strew/ops/sampling.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// The value of `T` that is `steps` values above this one. A zero comes out as +0.
template <class T>
T neighbour(T value, int steps) {
  using word = bits_of<T>;
  constexpr auto sign = static_cast<word>(word{1} << (8 * sizeof(T) - 1));
  const auto bits = load_element<word>(&value);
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
    return std::numeric_limits<T>::max();
  }
}

template <class Form, class G>
auto uniform(Form&& form, double low, double high, G& gen) {
  // Another element type is refused by `sample`.
  using T = std::conditional_t<continuous_type<element_in<Form>>, element_in<Form>, float>;
  using Real = real_of<T>;
  if (!is_finite(low) || !is_finite(high) || low > high) {
    fail(error::invalid_argument, form.op,
         "low and high must be finite and in order, but are {} and {}", {low, high});
  }
  // Of an interval that is wider than the type's range, the part within that range is sampled.
  const double first = std::clamp(low, -largest_value<T>(), largest_value<T>());
  const double last = std::clamp(high, -largest_value<T>(), largest_value<T>());
  T least = rounded_to<T>(first);
  T greatest = rounded_to<T>(last);
  if (low == high) {
    least = greatest = checked_scalar<T>(form.op, "low", low);
  } else {
    least = neighbour(least, widened(least) < low ? 1 : 0);
    greatest = neighbour(greatest, widened(greatest) >= high ? -1 : 0);
    if (!is_finite(least) || !is_finite(greatest) || widened(least) > widened(greatest)) {
      fail(error::invalid_argument, form.op, "[{}, {}) holds no value of the {}-bit element type",
           {low, high, 8 * sizeof(T)});
    }
  }
  // Halves, because the whole length may overflow.
  parameter middle(static_cast<Real>(std::fma(last, 0.5, first * 0.5)));
  parameter half_length(static_cast<Real>(std::fma(last, 0.5, first * -0.5)));
  return sample<distribution::uniform, Real>(form, middle, half_length, gen, widened(least),
                                             widened(greatest));
}

template <class Form, real_type L, real_type H, class G>
auto uniform_between(Form&& form, const L& low, const H& high, G& gen) {
  return uniform(form, checked_scalar<double>(form.op, "low", low),
                 checked_scalar<double>(form.op, "high", high), gen);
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

} // namespace STREW_BUILD
} // namespace strew
