#pragma once

#include <span>

#include "strew/core/views.hpp"
#include "strew/ops/diagonal_scatter.hpp"
#include "strew/ops/index_fill.hpp"
#include "strew/ops/masked_fill.hpp"
#include "strew/ops/masked_scatter.hpp"
#include "strew/ops/masked_select.hpp"
#include "strew/ops/slice_scatter.hpp"
#include "strew/ops/sum_to.hpp"

// A scatter overwrites part of x. So the gradient of x is the result's with that part zeroed, and
// the gradient of the value is that part.
#include "strew/ops/usage.hpp"

namespace strew {

/// The gradients of an op's two inputs.
///
///     auto [grad_x, grad_y] = strew::diagonal_scatter_grad(grad, {3});
template <class T, class Value = detail::owning_tensor<T>>
struct gradients {
  detail::owning_tensor<T> x;
  Value value;
};

namespace detail::inline STREW_BUILD {

template <class Form>
auto region_gradients(Form&& form, const char* name, const layout& value_shape,
                      function_ref<isize(layout&)> narrow) {
  using T = element_in<Form>;
  operand region = form.x;
  region.advance(narrow(region.axes));
  check_broadcast(form.op, name, value_shape, region.axes, surplus_axes::drop);
  const scalar_tensor<T> zero{};
  operand zeros = detail::erase(zero);
  detail::scatter_to_region(form, name, zeros, narrow);
  return gradients<T>{form.result(), detail::sum_to<T>(form.op, region, value_shape)};
}

template <class G, class Ranges>
auto slice_gradients(const G& grad, const axis_list& value_shape, const Ranges& ranges) {
  const char* op = "slice_scatter_grad";
  const layout value = dense_layout(op, value_shape, size_of<element_of<const G>>);
  auto form = detail::out_of_place(op, grad);
  return detail::region_gradients(form, "value", value, [&](layout& axes) {
    return detail::narrow_for_scatter(form, axes, ranges, value);
  });
}

template <class T, class M>
gradients<T> masked_gradients(const char* op, const tensor_view<const T>& grad,
                              const layout& x_shape, const M& mask, const layout& value_shape) {
  const operand selector = detail::erase(mask);
  const layout shape = common_shape(op, "x", x_shape, "mask", selector.axes, size_of<T>);
  if (!same_shape(shape, view_access::axes(grad))) {
    fail(error::invalid_argument, op, "grad has shape {}, but the result has shape {}",
         {grad.shape(), shape.extents()});
  }
  masked_loop loop(mask_kernels_for<T, masked_move::compress>(), selector, shape, size_of<T>);
  const isize selected = loop.count(selector, shape);
  check_value_count(op, selector.axes, selected, value_shape, value_count::at_least);
  gradients<T> result{detail::masked_fill(detail::out_of_place(op, grad), mask, T{}), {}};
  if (!same_shape(x_shape, shape)) {
    result.x = detail::sum_to<T>(op, detail::erase(result.x), x_shape);
  }
  detail::allocate(op, result.value, value_shape);
  loop.run(detail::erase(grad), detail::erase(result.value));
  std::fill(result.value.data() + selected, result.value.data() + value_shape.size(), T{});
  return result;
}

template <class T, class I>
gradients<T, T> index_gradients(const char* op, const tensor_view<const T>& grad, I&& index,
                                integer axis) {
  gradients<T, T> result{detail::index_fill(detail::out_of_place(op, grad), index, axis, T{}), T{}};
  if (grad.size() != 0) {
    const executor_scope serial{calling_thread};
    // As a mask along the axis, duplicates count once.
    layout along = view_access::axes(grad);
    const int kept = checked_axis(op, axis, std::max(along.rank, 1));
    for (int a = 0; a < along.rank; ++a) {
      along.shape[a] = a == kept ? along.shape[a] : 1;
    }
    const auto flags = std::make_unique<bool[]>(static_cast<std::size_t>(along.size()));
    const auto filled = detail::index_fill(
        in_place(op, detail::make_view(flags.get(), dense(along))), index, axis, true);
    result.value =
        *detail::sum_to<T>(
             op, detail::erase(detail::masked_select(detail::out_of_place(op, grad), filled)),
             layout())
             .data();
  }
  return result;
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// The gradients of `masked_scatter` from that of its result.
///
///     auto grads = strew::masked_scatter_grad(grad, embeds.shape(), is_image, features.shape());
template <detail::tensor_like G, detail::tensor_like M>
auto masked_scatter_grad(const G& grad, const detail::axis_list& x_shape, const M& mask,
                         const detail::axis_list& value_shape) {
  using T = detail::element_of<const G>;
  const char* op = "masked_scatter_grad";
  const auto& tensor = detail::materialize(op, grad);
  return detail::masked_gradients<T>(
      op, strew::borrow(tensor), detail::dense_layout(op, x_shape, detail::size_of<T>),
      detail::as_mask(op, mask), detail::dense_layout(op, value_shape, detail::size_of<T>));
}

/// The gradients of `slice_scatter` from that of its result. A scalar value has the shape `{}`.
///
///     auto grads = strew::slice_scatter_grad(grad, patch.shape(), {0, 1}, {2, 2}, {6, 6}, {1, 1});
template <detail::tensor_like G>
auto slice_scatter_grad(const G& grad, const detail::axis_list& value_shape,
                        const detail::axis_list& axes, const detail::axis_list& starts,
                        const detail::axis_list& ends, const detail::axis_list& strides) {
  return detail::slice_gradients(grad, value_shape,
                                 detail::slice_lists{axes, starts, ends, strides});
}

/// The same for a range of one axis.
///
///     auto grads = strew::slice_scatter_grad(grad, keys.shape(), {.axis = 2, .start = pos});
template <detail::tensor_like G>
auto slice_scatter_grad(const G& grad, const detail::axis_list& value_shape,
                        const slice_spec& range) {
  return detail::slice_gradients(grad, value_shape, range);
}

/// The gradients of `index_fill` from that of its result. `value` is a scalar; duplicates count
/// once.
///
///     float grad_value = strew::index_fill_grad(grad, {1, 2, 7}, -1).value;
template <detail::tensor_like G, detail::index_like I = detail::brace_list>
auto index_fill_grad(const G& grad, I&& index, detail::integer axis) {
  const char* op = "index_fill_grad";
  const auto& tensor = detail::materialize(op, grad);
  return detail::index_gradients<detail::element_of<const G>>(op, strew::borrow(tensor),
                                                              detail::as_indices(op, index), axis);
}

/// The gradients of `diagonal_scatter` from that of its result; `value` is the gradient of `y`.
///
///     auto grads = strew::diagonal_scatter_grad(grad, degrees.shape(), 0, -2, -1);
template <detail::tensor_like G>
auto diagonal_scatter_grad(const G& grad, const detail::axis_list& y_shape,
                           detail::integer offset = 0, detail::integer axis1 = 0,
                           detail::integer axis2 = 1) {
  const char* op = "diagonal_scatter_grad";
  return detail::region_gradients(
      detail::out_of_place(op, grad), "y",
      detail::dense_layout(op, y_shape, detail::size_of<detail::element_of<const G>>),
      [&](detail::layout& axes) { return detail::take_diagonal(op, axes, offset, axis1, axis2); });
}

STREW_USAGE(masked_scatter_grad, "(grad, x_shape, mask, value_shape)")
STREW_USAGE(slice_scatter_grad,
            "(grad, value_shape, range), with the range or the four lists of slice_scatter")
STREW_USAGE(index_fill_grad, "(grad, index, axis)")
STREW_USAGE(diagonal_scatter_grad, "(grad, y_shape[, offset, axis1, axis2])")

} // namespace STREW_BUILD
} // namespace strew
