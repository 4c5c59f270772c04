#pragma once

#include "strew/arguments/indexed.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class V, class I>
auto tensor_scatter(Form&& call, const V& value, I& write_indices, integer axis,
                    const cache_options& options) {
  auto held = detail::one_index<device_in<Form>>(call.op, write_indices);
  index_mode mode = mode_of(call.op, index_form::windows, options.negative);
  mode.reach = options.circular ? index_reach::circular : index_reach::window;
  auto where = held.as(axis, mode);
  where.is_exact = options.exact;
  return detail::scatter<index_form::windows>(call, where, value, fixed_options<>());
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Makes `tensor_scatter` go on at the start of the axis, rather than throw at its end.
inline constexpr cache_options circular{.circular = true};

/// ONNX's TensorScatter: writes row b of the batch, axis 0, from position `write_indices[b]` of
/// `axis` on.
///
///     strew::tensor_scatter_(cache, keys, lengths);
template <detail::tensor_like X, class V, detail::index_like I = detail::brace_list>
auto tensor_scatter_(X&& x, const V& value, I&& write_indices, detail::axis_number axis = -2,
                     const cache_options& options = {}) {
  return detail::tensor_scatter(detail::in_place("tensor_scatter_", std::forward<X>(x)), value,
                                write_indices, axis, options);
}

/// `tensor_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::tensor_scatter(cache, keys, lengths);
template <detail::tensor_like X, class V, detail::index_like I = detail::brace_list>
[[nodiscard]] auto tensor_scatter(const X& x, const V& value, I&& write_indices,
                                  detail::axis_number axis = -2,
                                  const cache_options& options = {}) {
  return detail::tensor_scatter(detail::out_of_place("tensor_scatter", x), value, write_indices,
                                axis, options);
}

/// `tensor_scatter` with its result written to `out`.
///
///     strew::tensor_scatter(strew::into(out), cache, keys, lengths);
template <class Out, detail::tensor_like X, class V, detail::index_like I = detail::brace_list>
auto tensor_scatter(const detail::into_target<Out>& out, const X& x, const V& value,
                    I&& write_indices, detail::axis_number axis = -2,
                    const cache_options& options = {}) {
  return detail::tensor_scatter(detail::out_of_place("tensor_scatter", out, x), value,
                                write_indices, axis, options);
}

STREW_USAGE(tensor_scatter_, "(x, value, write_indices[, axis[, {.circular, .exact, .negative}]])")
STREW_USAGE(tensor_scatter,
            "([into(out),] x, value, write_indices[, axis[, {.circular, .exact, .negative}]])")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
