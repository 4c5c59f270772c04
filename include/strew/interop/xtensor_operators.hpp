#pragma once

// Operators on a `tensor_view` give xtensor's expressions, as those on its own tensors do.
//
//     strew::masked_fill_(scores, !keep || strew::slice(scores, {.step = -1}) > 0, 0);

#include "strew/interop/xtensor.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail::inline STREW_BUILD {

template <class X>
inline constexpr bool is_host_view = false;
template <class T>
inline constexpr bool is_host_view<tensor_view<T>> = true;

template <class X>
concept host_view = is_host_view<std::remove_cvref_t<X>>;

template <class X>
concept operand_like = host_view<X> || xtensor_like<X> || number_type<std::remove_cvref_t<X>> ||
                       plain_enum<std::remove_cvref_t<X>>;

template <class L, class R>
concept has_view_operand = (host_view<L> || host_view<R>) && operand_like<L> && operand_like<R>;

template <class X>
decltype(auto) as_operand(X&& x) {
  if constexpr (host_view<X>) {
    return strew::as_xtensor(x);
  } else {
    return std::forward<X>(x);
  }
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

// These have the parameters of xtensor's own, and so win over them by their constraint.
// clang-format off
#define STREW_UNARY_OPERATOR(op)                                                                   \
  template <detail::host_view View>                                                                \
  auto operator op(const View& view) { return op strew::as_xtensor(view); }
#define STREW_BINARY_OPERATOR(op)                                                                  \
  template <class L, class R> requires detail::has_view_operand<L, R>                              \
  auto operator op(L&& left, R&& right) {                                                          \
    return detail::as_operand(std::forward<L>(left)) op detail::as_operand(std::forward<R>(right)); }

STREW_UNARY_OPERATOR(!) STREW_UNARY_OPERATOR(~) STREW_UNARY_OPERATOR(-) STREW_UNARY_OPERATOR(+)
STREW_BINARY_OPERATOR(+) STREW_BINARY_OPERATOR(-) STREW_BINARY_OPERATOR(*) STREW_BINARY_OPERATOR(/)
STREW_BINARY_OPERATOR(%) STREW_BINARY_OPERATOR(&) STREW_BINARY_OPERATOR(|) STREW_BINARY_OPERATOR(^)
STREW_BINARY_OPERATOR(&&) STREW_BINARY_OPERATOR(||) STREW_BINARY_OPERATOR(<) STREW_BINARY_OPERATOR(<=)
STREW_BINARY_OPERATOR(>) STREW_BINARY_OPERATOR(>=)
// clang-format on

#undef STREW_UNARY_OPERATOR
#undef STREW_BINARY_OPERATOR

    /// xtensor's `==` compares whole tensors, and NumPy's each element, so neither is guessed.
    template <class T, detail::operand_like Other>
  requires(!detail::host_view<Other>)
bool operator==(const tensor_view<T>& /*view*/, const Other& /*other*/) {
  static_assert(detail::never<T>, "strew: to compare each element of a view, write "
                                  "xt::equal(strew::as_xtensor(view), other) or xt::not_equal");
  return false;
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE
