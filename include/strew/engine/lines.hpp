#pragma once

// The job of every op that makes a line of the result from each line of an axis. Such an op has
// only a task, which is plain data, and a kernel for it on each device.

#include "strew/engine/draws.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class Task>
struct line_slot {};

inline namespace STREW_BUILD {

/// The result has the shape of `x` on every other axis.
template <class K, class Task>
struct line_job : job<K, 1> {
  static constexpr job_traits traits{.reads_some = true};

  line_job(const layout& result, input<K>& tensor, const operand& destination, int along,
           const Task& what, const kernel_in<K, line_slot<Task>>& chosen,
           const draw_spec<K>* from = nullptr)
      : job<K, 1>(&result, false, tensor), x(tensor), out(destination), axis(along), task(what),
        kernel(chosen), draws(from) {}

  isize length() const { return this->shape->shape[axis]; }
  isize lines() const { return length() == 0 ? 0 : this->shape->size() / length(); }

  /// For `x` or the result: where its lines start, and the bytes between their elements.
  layout starts_of(const operand& tensor) const {
    layout axes = tensor.axes;
    axes.shape[axis] = 1;
    return axes;
  }
  isize step_of(const operand& tensor) const {
    return broadcast_stride(tensor.axes, axis, tensor.axes.rank) * tensor.item_size;
  }

  [[nodiscard]] bool check_parameters(const char* op) const {
    if constexpr (Task::is_random) {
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
  /// If the task `is_random`. Each element of the result then takes a position.
  const draw_spec<K>* draws;
};

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
