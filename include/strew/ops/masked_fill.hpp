#pragma once

#include "strew/ops/masks.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// The same axis order for all operands, from the destination's slowest axis to its fastest.
inline layout in_memory_order_of(const layout& dst, const layout& axes) {
  layout sorted = broadcast(axes, dst);
  layout key = broadcast(dst, dst);
  for (int a = 1; a < key.rank; ++a) {
    for (int b = a; b > 0 && magnitude(key.strides[b]) > magnitude(key.strides[b - 1]); --b) {
      std::swap(key.strides[b], key.strides[b - 1]);
      std::swap(sorted.shape[b], sorted.shape[b - 1]);
      std::swap(sorted.strides[b], sorted.strides[b - 1]);
    }
  }
  return sorted;
}

inline void masked_fill(call& form, operand&& mask, operand&& value, const mask_kernels& kernels) {
  const layout shape = form.shape_with(mask);
  check_broadcast(form.op, "value", value.axes, shape, surplus_axes::drop);
  const operand& out = form.open(shape);
  const scratch mask_copy = detach(mask, out);
  const scratch value_copy = detach(value, out);
  form.copy_x();
  // Unlike in masked_scatter, the order of the elements does not matter here.
  const auto reordered = [&](const operand& tensor) {
    return tensor.with(in_memory_order_of(out.axes, tensor.axes));
  };
  const operand tensor = reordered(out);
  masked_loop(kernels, reordered(mask), tensor.axes, out.item_size).run(tensor, reordered(value));
}

template <class Form, class M, class V>
auto masked_fill(Form&& form, const M& mask, const V& value) {
  using T = element_in<Form>;
  detail::masked_fill(form, detail::erase(detail::as_mask(form.op, mask)),
                      detail::erase(detail::as_value<T>(form.op, value)),
                      mask_kernels_for<T, masked_move::blend>());
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Writes `value`, a scalar or a tensor that broadcasts, to `x` where `mask` is true.
///
///     strew::masked_fill_(scores, is_future, -INFINITY);
template <detail::tensor_like X, detail::tensor_like M, class V>
auto masked_fill_(X&& x, const M& mask, const V& value) {
  return detail::masked_fill(detail::in_place("masked_fill_", std::forward<X>(x)), mask, value);
}

/// `masked_fill_` on a copy of `x`, which it returns.
///
///     auto result = strew::masked_fill(scores, is_future, -INFINITY);
template <detail::tensor_like X, detail::tensor_like M, class V>
auto masked_fill(const X& x, const M& mask, const V& value) {
  return detail::masked_fill(detail::out_of_place("masked_fill", x), mask, value);
}

/// `masked_fill` with its result written to `out`.
///
///     strew::masked_fill(strew::into(out), scores, is_future, -INFINITY);
template <class T, detail::tensor_like X, detail::tensor_like M, class V>
auto masked_fill(const detail::into_target<T>& out, const X& x, const M& mask, const V& value) {
  return detail::masked_fill(detail::out_of_place("masked_fill", out, x), mask, value);
}

STREW_USAGE(masked_fill_, "(x, mask, value), where x and mask are tensors")
STREW_USAGE(masked_fill, "([into(out),] x, mask, value), where x and mask are tensors")

} // namespace STREW_BUILD
} // namespace strew
