#pragma once

// A call that fits no form of its op would get "no matching function", and pages of candidates. So
// each op has a last overload, which takes anything, loses to every other, and says how to call it.

#include "strew/core/tensor_view.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct any_argument {
  template <class... Parts>
  any_argument(const Parts&... /*parts*/) {}
};

} // namespace strew::inline STREW_RELEASE::detail

// clang-format off
#define STREW_USAGE(op, usage)                                                                     \
  template <class T = float>                                                                       \
  tensor_view<T> op(detail::any_argument = {}, detail::any_argument = {},                \
                    detail::any_argument = {}, detail::any_argument = {},                \
                    detail::any_argument = {}, detail::any_argument = {},                \
                    detail::any_argument = {}) {                                              \
    static_assert(detail::never<T>, "strew: call it as " #op usage);                               \
    return {};                                                                                     \
  }
// clang-format on
