#pragma once

// What strew knows of the functions in an expression.

#include "strew/core/bfloat16.hpp"
#include "strew/core/element.hpp"
#include "strew/interop/xtensor_kinds.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class F, class... Listed>
concept one_of = (std::is_same_v<F, Listed> || ...);

namespace functors {

using namespace xt::detail;
using namespace xt::math;
using xt::detail::plus; // or strew's own would hide it

template <class F>
concept bitwise = one_of<F, bitwise_and, bitwise_or, bitwise_xor, bitwise_not>;

/// Whether the value follows from the arguments alone, so that the order of the calls is free. Even
/// a lambda that captures nothing may count in a global variable.
template <class F, class Result>
concept pure =
    bitwise<F> ||
    one_of<F, identity, negate, plus, minus, multiplies, divides, modulus, logical_or, logical_and,
           logical_not, left_shift, right_shift, less, less_equal, greater, greater_equal, equal_to,
           not_equal_to, conditional_ternary, typename cast<Result>::functor,
           xt::math::minimum<void>, xt::math::maximum<void>, clamp_fun, sign_fun, abs_fun, fabs_fun,
           fmod_fun, remainder_fun, fma_fun, fmax_fun, fmin_fun, fdim_fun, exp_fun, exp2_fun,
           expm1_fun, log_fun, log10_fun, log2_fun, log1p_fun, pow_fun, sqrt_fun, cbrt_fun,
           hypot_fun, sin_fun, cos_fun, tan_fun, asin_fun, acos_fun, atan_fun, atan2_fun, sinh_fun,
           cosh_fun, tanh_fun, asinh_fun, acosh_fun, atanh_fun, erf_fun, erfc_fun, tgamma_fun,
           lgamma_fun, ceil_fun, floor_fun, trunc_fun, round_fun, nearbyint_fun, rint_fun,
           isfinite_fun, isinf_fun, isnan_fun>;

} // namespace functors

/// A number whose operators cannot throw.
template <class T>
concept plain_number =
    std::is_arithmetic_v<T> || is_builtin_binary16<T> || std::same_as<T, bfloat16>;

/// Whether a call with these arguments can neither throw nor trap, nor set a global, as `lgamma`
/// does.
template <class F, class Result, class... Arguments>
concept never_fails =
    functors::pure<F, Result> && !std::is_same_v<F, xt::math::lgamma_fun> && plain_number<Result> &&
    (plain_number<Arguments> && ...) &&
    !(one_of<F, xt::detail::divides, xt::detail::modulus> && std::integral<Result>);

/// Whether NumPy's type for `E` would be bool. C++ makes an `int` of `~true` and `~false`, and both
/// are then nonzero: only the lowest bit holds NumPy's value.
template <class E>
inline constexpr bool has_truth_values = [] {
  using T = typename E::value_type;
  if constexpr (!std::is_same_v<T, bool> && requires { typename parent_of<E>::expression_tag; }) {
    return std::is_same_v<T, typename parent_of<E>::value_type> && has_truth_values<parent_of<E>>;
  } else {
    return std::is_same_v<T, bool>;
  }
}();

template <class... CT>
concept all_truth_values = (has_truth_values<std::remove_cvref_t<CT>> && ...);

template <functors::bitwise F, class... CT>
inline constexpr bool has_truth_values<xt::xfunction<F, CT...>> = all_truth_values<CT...>;

template <class Condition, class... CT>
inline constexpr bool
    has_truth_values<xt::xfunction<xt::detail::conditional_ternary, Condition, CT...>> =
        all_truth_values<CT...>;

template <class F, class CT, class Axes, class Options>
inline constexpr bool has_truth_values<xt::xreducer<F, CT, Axes, Options>> =
    std::is_same_v<typename xt::xreducer<F, CT, Axes, Options>::value_type, bool>;

// concatenate and stack; triu and tril; flatten and ravel
template <template <class...> class F, class... CT, class R, class S>
inline constexpr bool
    has_truth_values<xt::xgenerator<xt::detail::concatenate_invoker<F, CT...>, R, S>> =
        all_truth_values<CT...>;

template <class CT, class Compare, class R, class S>
inline constexpr bool
    has_truth_values<xt::xgenerator<xt::detail::fn_impl<xt::detail::trilu_fn<CT, Compare>>, R, S>> =
        all_truth_values<CT>;

template <class CT, class Getter, xt::layout_type L, class Tag>
inline constexpr bool
    has_truth_values<xt::xtensor_view<xt::xiterator_owner_adaptor<CT, Getter>, 1, L, Tag>> =
        all_truth_values<CT>;

template <class CT, xt::layout_type Order, class CI, xt::layout_type L, class Tag, class S>
inline constexpr bool has_truth_values<
    xt::xtensor_view<xt::xiterator_adaptor<xt::xiterator<CT, S, Order>, CI>, 1, L, Tag>> = [] {
  if constexpr (requires { typename CT::xfunction_type; }) {
    return all_truth_values<typename CT::xfunction_type>;
  } else {
    return false;
  }
}();

/// Whether an element of `E` must be cut down to its lowest bit.
template <class E>
concept promotes_truth = std::is_same_v<typename E::value_type, int> && has_truth_values<E>;

/// The type of the elements of `E`, in which `~`, `&`, `|` and `^` of bools are bools.
template <class E>
using element_type_of =
    std::conditional_t<promotes_truth<E>, bool, std::remove_cv_t<typename E::value_type>>;

/// An element of `E`, in which `~` of bools is "not".
template <class E>
STREW_INLINE typename E::value_type element_value(typename E::value_type value) {
  if constexpr (promotes_truth<E>) {
    return value & 1;
  } else {
    return value;
  }
}

/// An element in memory, as a function's argument. A bool from another library may be any byte.
template <class T>
STREW_INLINE decltype(auto) as_argument(const T& element) {
  if constexpr (std::is_same_v<T, bool>) {
    return load_element<bool>(&element);
  } else {
    return element; // NOLINT(bugprone-return-const-ref-from-parameter)
  }
}

/// Whether `E` is `~` of integers, or a view of that.
template <class E>
inline constexpr bool is_integer_not = [] {
  if constexpr (requires { typename parent_of<E>::expression_tag; }) {
    return is_integer_not<parent_of<E>>;
  } else {
    return false;
  }
}();

template <class CT>
inline constexpr bool is_integer_not<xt::xfunction<xt::detail::bitwise_not, CT>> =
    !all_truth_values<CT>;

template <class F, class CT, class Axes, class Options>
inline constexpr bool is_integer_not<xt::xreducer<F, CT, Axes, Options>> = false;

} // namespace strew::inline STREW_RELEASE::detail
