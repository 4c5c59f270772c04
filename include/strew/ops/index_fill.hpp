#pragma once

#include "strew/ops/index_copy.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

inline operand&& checked_rank_zero(const char* op, operand&& value) {
  if (value.axes.rank != 0) {
    fail(error::invalid_argument, op,
         "value must be a scalar or have rank 0, but its shape is {}; index_copy writes tensors",
         {value.axes.extents()});
  }
  return std::move(value);
}

template <class Form, class I, class V>
auto index_fill(Form&& form, I& index, integer axis, const V& value) {
  using T = element_in<Form>;
  detail::scatter_slices(
      form, detail::erase_indices(detail::as_indices(form.op, index)), axis,
      checked_rank_zero(form.op, detail::erase(detail::as_value<T>(form.op, value))),
      index_copy_kernel<T>());
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Fills the slices of `x` that `index` lists along `axis` with the scalar `value`.
///
///     strew::index_fill_(logits, {1, 2, 7}, -1, -INFINITY);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill_(X&& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_fill(detail::in_place("index_fill_", std::forward<X>(x)), index, axis,
                            value);
}

/// `index_fill_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_fill(logits, {1, 2, 7}, -1, -INFINITY);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill(const X& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_fill(detail::out_of_place("index_fill", x), index, axis, value);
}

/// `index_fill` with its result written to `out`.
///
///     strew::index_fill(strew::into(out), logits, {1, 2, 7}, -1, -INFINITY);
template <class T, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_fill(const detail::into_target<T>& out, const X& x, I&& index, detail::integer axis,
                const V& value) {
  return detail::index_fill(detail::out_of_place("index_fill", out, x), index, axis, value);
}

STREW_USAGE(index_fill_, "(x, index, axis, value), with the index before the axis")
STREW_USAGE(index_fill, "([into(out),] x, index, axis, value), with the index before the axis")

} // namespace STREW_BUILD
} // namespace strew
