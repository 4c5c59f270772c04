#pragma once

#include "strew/ops/masks.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

inline void masked_select(call& form, operand&& mask, const mask_kernels& kernels) {
  const layout shape = form.shape_with(mask);
  masked_loop loop(kernels, mask, shape, form.x.item_size);
  layout selected;
  selected.push(loop.count(mask, shape), 1);
  const operand& out = form.open(selected);
  const scratch mask_copy = loop.detach_mask(mask, shape, out);
  const scratch x_copy = detach(form.x, out);
  loop.run(form.x.with(broadcast(form.x.axes, shape)), out);
}

template <class Form, class M>
auto masked_select(Form&& form, const M& mask) {
  detail::masked_select(form, detail::erase(detail::as_mask(form.op, mask)),
                        mask_kernels_for<element_in<Form>, masked_move::compress>());
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Returns the elements of `x` where `mask` is true, in row-major order, as a tensor of rank 1.
///
///     auto positive = strew::masked_select(scores, scores > 0);
template <detail::tensor_like X, detail::tensor_like M>
auto masked_select(const X& x, const M& mask) {
  return detail::masked_select(detail::out_of_place("masked_select", x), mask);
}

/// `masked_select` with its result written to `out`.
///
///     strew::masked_select(strew::into(out), scores, scores > 0);
template <class T, detail::tensor_like X, detail::tensor_like M>
auto masked_select(const detail::into_target<T>& out, const X& x, const M& mask) {
  return detail::masked_select(detail::out_of_place("masked_select", out, x), mask);
}

STREW_USAGE(masked_select, "([into(out),] x, mask), with tensors")

} // namespace STREW_BUILD
} // namespace strew
