#pragma once

// slice_scatter, select_scatter, diagonal_scatter and copy_ are all "assign `value` to a part of
// the result".

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// For a range of `x` that came out empty: fails if that is only because it lies outside the axis,
/// and `value` has data for it.
[[nodiscard]] STREW_COLD inline bool check_nothing_dropped(const char* op, const layout& x,
                                                           int axis, const slice_spec& range,
                                                           const layout& value) {
  const auto is_exempt = [](bound end) {
    return end.open || end.value == isize_min || end.value == isize_max;
  };
  const isize start = wrapped(range.start, false, x.shape[axis]);
  const isize stop = wrapped(range.stop, true, x.shape[axis]);
  if (!is_exempt(range.start) && !is_exempt(range.stop) &&
      (range.step > 0 ? start < stop : start > stop) && value.rank > 0 && value.size() != 0 &&
      x.size() != 0) {
    return fail(error_kind::out_of_range, op,
                "range {}:{} lies outside axis {} of length {}, so value would be dropped",
                {range.start.value, range.stop.value, axis, x.shape[axis]});
  }
  return true;
}

// Each `choose_part` narrows `part`, which starts as all of `x`, for a value of this shape.

[[nodiscard]] inline bool choose_part(const char* op, const layout& x, const slice_spec& range,
                                      const layout& value, layout& part, isize& origin) {
  if (!narrow(op, range, part, origin)) {
    return false;
  }
  const int axis = wrapped_axis(range.axis, part.rank);
  return part.shape[axis] != 0 || check_nothing_dropped(op, x, axis, range, value);
}

[[nodiscard]] inline bool choose_part(const char* op, const layout& x, const slice_lists& lists,
                                      const layout& value, layout& part, isize& origin) {
  const auto& [axes, starts, ends, strides] = lists;
  if (!check_length(op, "axes", axes) || !check_length(op, "starts", starts) ||
      !check_length(op, "ends", ends) || !check_length(op, "strides", strides)) {
    return false;
  }
  const int count = axes.size();
  if (starts.size() != count || ends.size() != count || strides.size() != count) {
    return fail(
        error_kind::invalid_argument, op,
        "axes, starts, ends and strides must be of one length, but have {}, {}, {} and {} entries",
        {count, starts.size(), ends.size(), strides.size()});
  }
  distinct_axes distinct;
  for (int i = 0; i < count; ++i) {
    const slice_spec range{axes[i], starts[i].value, ends[i].value, strides[i]};
    if (!distinct.check(op, axes[i], part.rank) ||
        !choose_part(op, x, range, value, part, origin)) {
      return false;
    }
  }
  return true;
}

template <class Part>
[[nodiscard]] bool choose_part(const char* op, const layout& /*x*/, const Part& where,
                               const layout& /*value*/, layout& part, isize& origin) {
  if constexpr (std::same_as<Part, whole_tensor>) {
    return true;
  } else {
    return narrow(op, where, part, origin);
  }
}

/// `value_shape` is that of the value which the part was chosen for.
template <class Loops, class K, class Part>
bool assign_part(op_call<K>& call, const char* name, input<K>& value, const Part& where,
                 const layout& value_shape) {
  const layout& x = call.x.axes;
  // The driver refuses an `out` of another shape.
  typed_operand<K> part = call.is_in_place() || same_shape(call.out.axes, x) ? call.out : call.x;
  isize origin = 0;
  if (!choose_part(call.op, x, where, value_shape, part.axes, origin) ||
      !check_broadcast(call.op, name, value.axes, part.axes, surplus_axes::drop)) {
    return false;
  }
  const bool leaves_some = call.is_in_place() || part.axes.size() != x.size();
  return drive<Loops>(call, copy_job<K>{{&x, leaves_some, value}, value, part, origin});
}

} // namespace STREW_BUILD

template <class K, class Loops>
bool engine<K, Loops>::scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                                    const slice_spec& where) {
  return assign_part<Loops>(call, name, value, where, value.axes);
}

template <class K, class Loops>
bool engine<K, Loops>::scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                                    const slice_lists& where) {
  return assign_part<Loops>(call, name, value, where, value.axes);
}

template <class K, class Loops>
bool engine<K, Loops>::scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                                    const index_spec& where) {
  return assign_part<Loops>(call, name, value, where, value.axes);
}

template <class K, class Loops>
bool engine<K, Loops>::scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                                    const diagonal_spec& where) {
  return assign_part<Loops>(call, name, value, where, value.axes);
}

template <class K, class Loops>
bool engine<K, Loops>::scatter_part(op_call<K>& call, const char* name, input<K>&& value,
                                    const whole_tensor& where) {
  return assign_part<Loops>(call, name, value, where, value.axes);
}

} // namespace strew::inline STREW_RELEASE::detail
