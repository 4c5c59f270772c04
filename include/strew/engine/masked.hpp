#pragma once

// The masked ops.

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// The shape of `x` under a mask: only out of place may the mask make it grow.
[[nodiscard]] inline bool masked_shape(const call& request, const layout& mask, layout& shape) {
  const input& x = request.x;
  if (request.is_in_place()) {
    shape = x.axes;
    return check_broadcast(request.op, "mask", mask, x.axes);
  }
  return common_shape(request.op, "x", x.axes, "mask", mask, x.item_size, shape);
}

} // namespace STREW_BUILD

template <class Loops>
bool engine<Loops>::scatter_masked(call& request, input&& mask, input&& value, value_count rule,
                                   any_kernel kernel) {
  layout shape;
  return masked_shape(request, mask.axes, shape) &&
         drive<Loops>(request, masked_job{{&shape, true, {&mask, &value}},
                                          masked_move::expand,
                                          shape,
                                          mask,
                                          value,
                                          kernel,
                                          &value.axes,
                                          rule});
}

template <class Loops>
bool engine<Loops>::fill_masked(call& request, input&& mask, input&& value, any_kernel kernel) {
  layout shape;
  return masked_shape(request, mask.axes, shape) &&
         check_broadcast(request.op, "value", value.axes, shape, surplus_axes::drop) &&
         drive<Loops>(request, blend_job{{&shape, true, {&mask, &value}}, mask, value, kernel});
}

template <class Loops>
bool engine<Loops>::select_masked(call& request, input&& mask, any_kernel kernel) {
  layout shape;
  return masked_shape(request, mask.axes, shape) &&
         drive<Loops>(request, masked_job{{nullptr, false, {&mask, &request.x}},
                                          masked_move::compress,
                                          shape,
                                          mask,
                                          request.x,
                                          kernel});
}

/// The gradient of masked_scatter's value, from the result's gradient in `request.x`.
template <class Loops>
bool engine<Loops>::select_masked_gradient(call& request, const layout& x_shape, input&& mask,
                                           const layout& value_shape, any_kernel kernel) {
  input& grad = request.x;
  layout shape;
  if (!common_shape(request.op, "x", x_shape, "mask", mask.axes, grad.item_size, shape)) {
    return false;
  }
  if (!same_shape(shape, grad.axes)) {
    return fail(error_kind::invalid_argument, request.op,
                "grad has shape {}, but the result has shape {}",
                {grad.axes.extents(), shape.extents()});
  }
  return drive<Loops>(request, masked_job{{&value_shape, false, {&mask, &grad}},
                                          masked_move::compress,
                                          shape,
                                          mask,
                                          grad,
                                          kernel,
                                          &value_shape});
}

template <class Loops>
bool engine<Loops>::list_nonzero(call& request, any_kernel kernel) {
  return drive<Loops>(request, nonzero_job{{nullptr, false, {&request.x}}, request.x, kernel});
}

template <class Loops>
isize engine<Loops>::count_nonzero(const char* op, input&& x) {
  operand nothing{nullptr, size_of<isize>, {}, line_of(0)};
  call request{op, x, nothing};
  nonzero_job work{{&nothing.axes, false, {&x}}, x, {}};
  return drive<Loops>(request, work) ? work.count : 0;
}

} // namespace strew::inline STREW_RELEASE::detail
