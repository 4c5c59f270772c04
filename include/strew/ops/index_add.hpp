#pragma once

#include <algorithm>
#include <vector>

#include "strew/kernels/sums.hpp"
#include "strew/ops/indices.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// The listed positions with their places in the list, sorted.
inline std::vector<addend> sorted_addends(const index_list& indices) {
  std::vector<addend> addends(static_cast<std::size_t>(indices.size()));
  isize source = 0;
  for (addend& next : addends) {
    next.position = load_element<isize>(indices.read(source, 1, &next.position));
    next.source = source++;
  }
  std::sort(addends.begin(), addends.end());
  return addends;
}

template <class T>
void add_slices(call& form, index_list&& indices, integer axis, operand&& value) {
  static_assert(number_type<T>,
                "strew: index_add needs a numeric element type; for a 16-bit float of your "
                "own, specialise strew::element_traits");
  if constexpr (requires { requires number_type<T> && !std::same_as<widened_type<T>, T>; }) {
    const auto kernel = STREW_KERNEL(add_grouped<T>);
    detail::scatter_slices(form, indices, axis, value, [&](const indexed_loop& loop) {
      const std::vector<addend> addends = sorted_addends(indices);
      form.copy_x();
      loop.for_each_block(
          [&](const block& rest, loop_axis indexed) { kernel(rest, indexed, addends.data()); });
    });
  } else if constexpr (number_type<T>) {
    detail::scatter_slices(form, std::move(indices), axis, std::move(value),
                           STREW_KERNEL(add_indexed<T>));
  }
}

template <class Form, class I, class V>
auto index_add(Form&& form, I& index, integer axis, const V& value) {
  using T = element_in<Form>;
  detail::add_slices<T>(form, detail::erase_indices(detail::as_indices(form.op, index)), axis,
                        detail::erase(detail::as_value<T>(form.op, value)));
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Adds slice `i` of `value` to slice `index[i]` of `x` along `axis`. Duplicates add in list order.
///
///     strew::index_add_(hidden, tokens, 0, expert_output);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_add_(X&& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_add(detail::in_place("index_add_", std::forward<X>(x)), index, axis, value);
}

/// `index_add_` on a copy of `x`, which it returns.
///
///     auto result = strew::index_add(hidden, tokens, 0, expert_output);
template <detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_add(const X& x, I&& index, detail::integer axis, const V& value) {
  return detail::index_add(detail::out_of_place("index_add", x), index, axis, value);
}

/// `index_add` with its result written to `out`.
///
///     strew::index_add(strew::into(out), hidden, tokens, 0, expert_output);
template <class T, detail::tensor_like X, detail::index_like I = detail::brace_list, class V>
auto index_add(const detail::into_target<T>& out, const X& x, I&& index, detail::integer axis,
               const V& value) {
  return detail::index_add(detail::out_of_place("index_add", out, x), index, axis, value);
}

STREW_USAGE(index_add_, "(x, index, axis, value), with the index before the axis")
STREW_USAGE(index_add, "([into(out),] x, index, axis, value), with the index before the axis")

} // namespace STREW_BUILD
} // namespace strew
