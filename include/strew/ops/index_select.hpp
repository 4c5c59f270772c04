#pragma once

#include "strew/ops/indices.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

inline void gather_slices(call& form, index_list&& indices, integer axis, indexed_kernel kernel) {
  const indexed_slices slices(form, indices, axis);
  form.check_destination(slices.shape);
  indices.check(form.op, slices.axis, slices.length);
  const operand& out = form.open(slices.shape);
  indices.detach_from(out);
  const scratch x_copy = detach(form.x, out);
  indexed_loop(out, form.x, slices.shape, slices.axis).run(indices, indexed_side::src, kernel);
}

template <class Form, class I>
auto index_select(Form&& form, I& index, integer axis) {
  detail::gather_slices(form, detail::erase_indices(detail::as_indices(form.op, index)), axis,
                        STREW_KERNEL(copy_indexed<sizeof(element_in<Form>), indexed_side::src>));
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Returns the slices of `x` that `index` lists along `axis`.
///
///     auto embeds = strew::index_select(table, token_ids);
template <detail::tensor_like X, detail::index_like I = detail::brace_list>
auto index_select(const X& x, I&& index, detail::integer axis = 0) {
  return detail::index_select(detail::out_of_place("index_select", x), index, axis);
}

/// `index_select` with its result written to `out`.
///
///     strew::index_select(strew::into(out), table, token_ids);
template <class T, detail::tensor_like X, detail::index_like I = detail::brace_list>
auto index_select(const detail::into_target<T>& out, const X& x, I&& index,
                  detail::integer axis = 0) {
  return detail::index_select(detail::out_of_place("index_select", out, x), index, axis);
}

STREW_USAGE(index_select, "([into(out),] x, index[, axis]), with the index before the axis")

} // namespace STREW_BUILD
} // namespace strew
