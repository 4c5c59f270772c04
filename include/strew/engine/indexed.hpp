#pragma once

// The ops that take a list of indices along one axis.

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// The slices of `x` that an index lists.
struct listed_slices {
  [[nodiscard]] STREW_NOINLINE bool check(const call& request, const layout& index,
                                          integer given_axis) {
    const layout& x = request.x.axes;
    shape = x.rank == 0 ? line_of(1) : broadcast(layout(), x); // rank 0 counts as length 1
    if (!check_axis(request.op, given_axis, shape.rank)) {
      return false;
    }
    if (index.rank > 1) {
      return fail(error_kind::invalid_argument, request.op,
                  "index must have rank 0 or 1, but its shape is {}", {index.extents()});
    }
    axis = wrapped_axis(given_axis, shape.rank);
    length = std::exchange(shape.shape[axis], index.size());
    return index.size() <= length || check_limits(request.op, shape, request.x.item_size);
  }

  layout shape;
  int axis = 0;
  isize length = 0; // of that axis in x
};

template <class Loops, class Job>
bool scatter_slices(call& request, const index_input& index, integer axis, input& value,
                    indexed_move move, any_kernel kernel) {
  listed_slices slices;
  return slices.check(request, index.tensor.axes, axis) &&
         check_broadcast(request.op, "value", value.axes, slices.shape, surplus_axes::drop) &&
         drive<Loops>(request, Job{indexed_job{{&request.x.axes, true, {&index.tensor, &value}},
                                               move,
                                               index,
                                               value,
                                               kernel,
                                               slices.axis,
                                               slices.length,
                                               slices.shape}});
}

} // namespace STREW_BUILD

template <class Loops>
bool engine<Loops>::scatter_indexed(call& request, const index_input& index, integer axis,
                                    input&& value, indexed_move move, any_kernel kernel) {
  return scatter_slices<Loops, indexed_job>(request, index, axis, value, move, kernel);
}

template <class Loops>
bool engine<Loops>::fill_indexed(call& request, const index_input& index, integer axis,
                                 input&& value, any_kernel kernel) {
  if (value.axes.rank != 0) {
    return fail(
        error_kind::invalid_argument, request.op,
        "value must be a scalar or have rank 0, but its shape is {}; index_copy writes tensors",
        {value.axes.extents()});
  }
  return scatter_slices<Loops, indexed_job>(request, index, axis, value, indexed_move::scatter,
                                            kernel);
}

template <class Loops>
bool engine<Loops>::add_widened(call& request, const index_input& index, integer axis,
                                input&& value, any_kernel kernel) {
  return scatter_slices<Loops, widened_add_job>(request, index, axis, value, indexed_move::add,
                                                kernel);
}

template <class Loops>
bool engine<Loops>::gather_indexed(call& request, const index_input& index, integer axis,
                                   any_kernel kernel) {
  listed_slices slices;
  return slices.check(request, index.tensor.axes, axis) &&
         drive<Loops>(request, indexed_job{{&slices.shape, false, {&index.tensor, &request.x}},
                                           indexed_move::gather,
                                           index,
                                           request.x,
                                           kernel,
                                           slices.axis,
                                           slices.length,
                                           slices.shape});
}

} // namespace strew::inline STREW_RELEASE::detail
