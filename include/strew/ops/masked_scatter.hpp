#pragma once

#include "strew/ops/masks.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::no_adl {

enum class value_count { at_least, exact };

} // namespace detail::no_adl

namespace detail::inline STREW_BUILD {

inline void check_value_count(const char* op, const layout& mask, isize selected,
                              const layout& value, value_count rule) {
  if (value.size() < selected || (rule == value_count::exact && value.size() != selected)) {
    fail(error::invalid_argument, op, "mask {} selects {} elements, but value {} has {}",
         {mask.extents(), selected, value.extents(), value.size()});
  }
}

inline void masked_scatter(call& form, operand&& mask, operand&& value, value_count rule,
                           const mask_kernels& kernels) {
  const layout shape = form.shape_with(mask);
  form.check_destination(shape);
  masked_loop loop(kernels, mask, shape, form.x.item_size);
  check_value_count(form.op, mask.axes, loop.count(mask, shape), value.axes, rule);
  const operand& out = form.open(shape);
  const scratch mask_copy = loop.detach_mask(mask, shape, out);
  const scratch value_copy = detach(value, out);
  form.copy_x();
  loop.run(out, value);
}

template <class Form, class M, class V>
auto masked_scatter(Form&& form, const M& mask, const V& value, value_count rule) {
  using T = element_in<Form>;
  detail::masked_scatter(form, detail::erase(detail::as_mask(form.op, mask)),
                         detail::erase(detail::as_tensor_of<T>(form.op, value)), rule,
                         mask_kernels_for<T, masked_move::expand>());
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Makes `masked_scatter` throw if `value` has more elements than the mask selects.
inline constexpr auto exact = detail::value_count::exact;

/// Writes the k-th element of `value` to the k-th position of `x` where `mask` is true, both in
/// row-major order.
///
///     strew::masked_scatter_(embeds, is_image, features);
template <detail::tensor_like X, detail::tensor_like M, class V>
auto masked_scatter_(X&& x, const M& mask, const V& value,
                     detail::value_count rule = detail::value_count::at_least) {
  return detail::masked_scatter(detail::in_place("masked_scatter_", std::forward<X>(x)), mask,
                                value, rule);
}

/// `masked_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::masked_scatter(embeds, is_image, features);
template <detail::tensor_like X, detail::tensor_like M, class V>
auto masked_scatter(const X& x, const M& mask, const V& value,
                    detail::value_count rule = detail::value_count::at_least) {
  return detail::masked_scatter(detail::out_of_place("masked_scatter", x), mask, value, rule);
}

/// `masked_scatter` with its result written to `out`.
///
///     strew::masked_scatter(strew::into(out), embeds, is_image, features);
template <class T, detail::tensor_like X, detail::tensor_like M, class V>
auto masked_scatter(const detail::into_target<T>& out, const X& x, const M& mask, const V& value,
                    detail::value_count rule = detail::value_count::at_least) {
  return detail::masked_scatter(detail::out_of_place("masked_scatter", out, x), mask, value, rule);
}

STREW_USAGE(masked_scatter_, "(x, mask, value[, strew::exact]), with tensors")
STREW_USAGE(masked_scatter, "([into(out),] x, mask, value[, strew::exact]), with tensors")

} // namespace STREW_BUILD
} // namespace strew
