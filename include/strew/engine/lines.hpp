#pragma once

// The job of every op that makes a line of the result from each line of an axis. Such an op has
// only a task, which is plain data, and a kernel for it on each device.

#include "strew/engine/draws.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Each task declares its `traits`.
struct line_traits {
  /// Each element of the result takes a position of the generator.
  bool is_random = false;
  /// The kernels let the result be `x` itself.
  bool works_in_place = false;
};

template <class Task>
struct line_slot {};

inline namespace STREW_BUILD {

/// The result has the shape of `x` on every other axis. It may lack the axis, if that is the last.
template <class K, class Task>
struct line_job : job<K, 2> {
  static constexpr job_traits traits{.reads_some = true};

  line_job(const layout& result, input<K>& tensor, const operand& destination, int along,
           const Task& what, const kernel_in<K, line_slot<Task>>& chosen,
           const draw_spec<K>* from = nullptr)
      : job<K, 2>(&result, false, tensor), x(tensor), out(destination), axis(along), task(what),
        kernel(chosen), draws(from) {}

  isize length() const { return axis < this->shape->rank ? this->shape->shape[axis] : 1; }
  isize lines() const { return length() == 0 ? 0 : this->shape->size() / length(); }

  /// The layout of `x` or of the result, with all its axes.
  layout axes_of(const operand& tensor) const {
    layout axes = &tensor == &x ? broadcast(x.axes, *x_shape) : tensor.axes;
    if (axes.rank == axis) {
      axes.push(1, 0);
    }
    return axes;
  }

  /// Where its lines start, and the bytes between their elements.
  layout starts_of(const operand& tensor) const {
    layout axes = axes_of(tensor);
    axes.shape[axis] = 1;
    return axes;
  }

  isize step_of(const operand& tensor) const {
    const layout axes = axes_of(tensor);
    return broadcast_stride(axes, axis, axes.rank) * tensor.item_size;
  }

  bool is_in_place(const operand& tensor, const operand& result) const {
    return Task::traits.works_in_place && &tensor == &x && same_places(result, x);
  }

  [[nodiscard]] bool check_parameters(const char* op) const {
    if constexpr (Task::traits.is_random) {
      return check_tensors(op, draws->rules, draws->parameters);
    } else {
      return true;
    }
  }

  input<K>& x;
  /// Only for its layout.
  const operand& out;
  int axis;
  const Task& task;
  const kernel_in<K, line_slot<Task>>& kernel;
  /// If the task `is_random`.
  const draw_spec<K>* draws;
  /// What `x` broadcasts to.
  const layout* x_shape = &x.axes;
};

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
