#pragma once

#include "strew/arguments/gradients.hpp"
#include "strew/arguments/usage.hpp"

// Each returns a `strew::gradients`, whose members are the gradients of `x` and of `value`.

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// The gradients of `masked_scatter` from that of its result.
///
///     auto grads = strew::masked_scatter_grad(grad, embeds.shape(), is_image, features.shape());
template <detail::tensor_like G, detail::tensor_like M>
[[nodiscard]] auto masked_scatter_grad(const G& grad, const detail::axis_list& x_shape,
                                       const M& mask, const detail::axis_list& value_shape) {
  return detail::gradient_form<G>("masked_scatter_grad", grad).of_mask(x_shape, mask, value_shape);
}

/// The gradients of `slice_scatter` from that of its result. A scalar value has the shape `{}`.
///
///     auto grads = strew::slice_scatter_grad(grad, patch.shape(), {0, 1}, {2, 2}, {6, 6}, {1, 1});
template <detail::tensor_like G>
[[nodiscard]] auto
slice_scatter_grad(const G& grad, const detail::axis_list& value_shape,
                   const detail::axis_list& axes, const detail::axis_list& starts,
                   const detail::axis_list& ends, const detail::axis_list& strides) {
  return detail::gradient_form<G>("slice_scatter_grad", grad)
      .of_part("value", value_shape, detail::slice_lists{axes, starts, ends, strides});
}

/// The same for a range of one axis.
///
///     auto grads = strew::slice_scatter_grad(grad, keys.shape(), {.axis = 2, .start = pos});
template <detail::tensor_like G>
[[nodiscard]] auto slice_scatter_grad(const G& grad, const detail::axis_list& value_shape,
                                      const slice_spec& range) {
  return detail::gradient_form<G>("slice_scatter_grad", grad).of_part("value", value_shape, range);
}

/// The gradients of `index_fill` from that of its result. `value` is a scalar; duplicates count
/// once.
///
///     float grad_value = strew::index_fill_grad(grad, {1, 2, 7}, -1).value;
template <detail::tensor_like G, detail::index_like I = detail::brace_list>
[[nodiscard]] auto index_fill_grad(const G& grad, I&& index, detail::axis_number axis,
                                   index_options options = {}) {
  return detail::gradient_form<G>("index_fill_grad", grad).of_index(index, axis, options);
}

/// The gradients of `diagonal_scatter` from that of its result; `value` is the gradient of `y`.
///
///     auto grads = strew::diagonal_scatter_grad(grad, degrees.shape(), 0, -2, -1);
template <detail::tensor_like G>
[[nodiscard]] auto diagonal_scatter_grad(const G& grad, const detail::axis_list& y_shape,
                                         detail::integer offset = 0, detail::axis_number axis1 = 0,
                                         detail::axis_number axis2 = 1) {
  return detail::gradient_form<G>("diagonal_scatter_grad", grad)
      .of_part("y", y_shape, detail::diagonal_spec{offset, axis1, axis2});
}

STREW_USAGE(masked_scatter_grad, "(grad, x_shape, mask, value_shape)")
STREW_USAGE(slice_scatter_grad,
            "(grad, value_shape, range), with the range or the four lists of slice_scatter")
STREW_USAGE(index_fill_grad, "(grad, index, axis[, options])")
STREW_USAGE(diagonal_scatter_grad, "(grad, y_shape[, offset, axis1, axis2])")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
