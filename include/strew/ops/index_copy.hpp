#pragma once

#include "strew/ops/indices.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

template <class T>
indexed_kernel index_copy_kernel() {
  return STREW_KERNEL(copy_indexed<sizeof(T), indexed_side::dst>);
}

template <class Form, class I, class V>
auto index_copy(Form&& form, I& index, integer axis, const V& value) {
  using T = element_in<Form>;
  detail::scatter_slices(form, detail::erase_indices(detail::as_indices(form.op, index)), axis,
                         detail::erase(detail::as_value<T>(form.op, value)),
                         index_copy_kernel<T>());
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Writes slice `i` of `value` to slice `index[i]` of `x` along `axis`. Among duplicates, the last
/// wins.
///
///     strew::index_copy_(cache, slots, 0, keys);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy_(X&& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_copy(detail::in_place("index_copy_", std::forward<X>(x)), index, axis,
                            value);
}

/// `index_copy_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_copy(cache, slots, 0, keys);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy(const X& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_copy(detail::out_of_place("index_copy", x), index, axis, value);
}

/// `index_copy` with its result written to `out`.
///
///     strew::index_copy(strew::into(out), cache, slots, 0, keys);
template <class T, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_copy(const detail::into_target<T>& out, const X& x, I&& index, detail::integer axis,
                const V& value) {
  return detail::index_copy(detail::out_of_place("index_copy", out, x), index, axis, value);
}

STREW_USAGE(index_copy_, "(x, index, axis, value), with the index before the axis")
STREW_USAGE(index_copy, "([into(out),] x, index, axis, value), with the index before the axis")

} // namespace STREW_BUILD
} // namespace strew
