#pragma once

#include "strew/arguments/regions.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Writes `value`, a scalar or a tensor that broadcasts, to a range of one axis of `x`.
///
///     strew::slice_scatter_(cache, keys, {.axis = 2, .start = pos, .stop = pos + n});
template <detail::tensor_like X, class V>
auto slice_scatter_(X&& x, const V& value, const slice_spec& range) {
  return detail::scatter_to_part(detail::in_place("slice_scatter_", std::forward<X>(x)), "value",
                                 value, range);
}

/// `slice_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::slice_scatter(cache, keys, {.axis = 2, .start = pos, .stop = pos + n});
template <detail::tensor_like X, class V>
[[nodiscard]] auto slice_scatter(const X& x, const V& value, const slice_spec& range) {
  return detail::scatter_to_part(detail::out_of_place("slice_scatter", x), "value", value, range);
}

/// `slice_scatter` with its result written to `out`.
///
///     strew::slice_scatter(strew::into(out), cache, keys, {.start = pos, .stop = pos + n});
template <class Out, detail::tensor_like X, class V>
auto slice_scatter(const detail::into_target<Out>& out, const X& x, const V& value,
                   const slice_spec& range) {
  return detail::scatter_to_part(detail::out_of_place("slice_scatter", out, x), "value", value,
                                 range);
}

/// Writes `value` to the slice of `x` that has one range on each of `axes`.
///
///     strew::slice_scatter_(image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
template <detail::tensor_like X, class V>
auto slice_scatter_(X&& x, const V& value, const detail::axis_list& axes,
                    const detail::axis_list& starts, const detail::axis_list& ends,
                    const detail::axis_list& strides) {
  return detail::scatter_to_part(detail::in_place("slice_scatter_", std::forward<X>(x)), "value",
                                 value, detail::slice_lists{axes, starts, ends, strides});
}

/// `slice_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::slice_scatter(image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
template <detail::tensor_like X, class V>
[[nodiscard]] auto slice_scatter(const X& x, const V& value, const detail::axis_list& axes,
                                 const detail::axis_list& starts, const detail::axis_list& ends,
                                 const detail::axis_list& strides) {
  return detail::scatter_to_part(detail::out_of_place("slice_scatter", x), "value", value,
                                 detail::slice_lists{axes, starts, ends, strides});
}

/// `slice_scatter` with its result written to `out`.
///
///     strew::slice_scatter(strew::into(out), image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
template <class Out, detail::tensor_like X, class V>
auto slice_scatter(const detail::into_target<Out>& out, const X& x, const V& value,
                   const detail::axis_list& axes, const detail::axis_list& starts,
                   const detail::axis_list& ends, const detail::axis_list& strides) {
  return detail::scatter_to_part(detail::out_of_place("slice_scatter", out, x), "value", value,
                                 detail::slice_lists{axes, starts, ends, strides});
}

STREW_USAGE(slice_scatter_, "(x, value, range), where range is {.axis, .start, .stop, .step}, or "
                            "four lists: axes, starts, ends, strides")
STREW_USAGE(slice_scatter, "([into(out),] x, value, range), where range is {.axis, .start, .stop, "
                           ".step}, or four lists: axes, starts, ends, strides")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
