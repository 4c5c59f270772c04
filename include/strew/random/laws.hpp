#pragma once

// The distributions for one lane. A vector backend includes formulas.inl once more.

#include "strew/core/one_lane.hpp"
#include "strew/core/scalar.hpp"
#include "strew/random/distribution.hpp"
#include "strew/random/math_constants.hpp"
#include "strew/random/stream.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Rounded to the type, and no more exact than that.
template <class T>
STREW_ANYWHERE double nearest_value(double value) {
  if constexpr (float16_type<T>) {
    return widened(rounded_to<T>(value));
  } else {
    // When GCC 12 vectorises a narrowing and a widening, it may drop both.
    return ieee::unfused(ieee::convert<T>(value));
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane {
#include "strew/random/formulas.inl"
} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Integers weigh as doubles.
template <class Weight>
using weighed_as = std::conditional_t<std::integral<Weight>, double, Weight>;

template <distribution Law>
concept flips_coin = Law == distribution::bernoulli || Law == distribution::dropout;

template <distribution Law>
concept prepares = requires { one_lane::law<Law>::prepared; };

/// Such a law prepares its delegate's parameters for 32-bit words, and last a number that is 0
/// where those serve. For the other elements, its `widen` makes them for 64-bit words.
template <distribution Law>
concept delegates = requires { one_lane::law<Law>::delegate; };

template <distribution Law>
concept rejects = requires { one_lane::law<Law>::may_reject; };

template <distribution Law>
concept retries_with_four = requires { one_lane::law<Law>::template second_retry<float>::use; };

template <distribution Law>
concept cheap = requires { one_lane::law<Law>::is_cheap; };

template <distribution Law>
concept draws_counts = requires { one_lane::law<Law>::counts; };

/// The type that a law prepares its parameters in, for this working type. It has 8 bytes.
template <class Real>
using exact_type = std::conditional_t<std::integral<Real>, std::uint64_t, double>;

/// The type that a law's parameters are read in.
template <distribution Law, class Real>
using given_type = std::conditional_t<prepares<Law>, exact_type<Real>, Real>;

/// All that `prepare` knows of the element type. Its `widened_type` is the working type.
template <class T, class Real>
using prepared_for = std::conditional_t<float16_type<T>, T, Real>;

template <distribution Law>
inline constexpr std::size_t given_count =
    sizeof one_lane::law<Law>::parameters / sizeof(parameter_rule);

/// How many parameters `sample` takes.
template <distribution Law>
inline constexpr std::size_t prepared_count = given_count<Law>;

template <distribution Law>
  requires prepares<Law>
inline constexpr std::size_t prepared_count<Law> = one_lane::law<Law>::prepared;

/// Prepares one element's parameters, and returns whether they go together.
template <distribution Law, class T>
STREW_NOINLINE STREW_ANYWHERE bool prepare_one(const exact_type<T>* given, widened_type<T>* made) {
  exact_type<T> exact[prepared_count<Law>];
  const bool go_together = one_lane::law<Law>::template prepare<T>(given, exact);
  STREW_UNROLL(11)
  for (std::size_t k = 0; k < prepared_count<Law>; ++k) {
    made[k] = ieee::convert<widened_type<T>>(exact[k]);
  }
  return go_together;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
