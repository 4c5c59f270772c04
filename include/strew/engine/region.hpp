#pragma once

// slice_scatter, select_scatter and diagonal_scatter are all "assign `value` to a part of the
// result".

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

} // namespace STREW_BUILD

template <class Loops>
bool engine<Loops>::narrow(const call& request, const slice_spec& range, const layout& value,
                           region& part) {
  if (!detail::narrow(request.op, range, part.axes, part.origin)) {
    return false;
  }
  const int axis = wrapped_axis(range.axis, part.axes.rank);
  return part.axes.shape[axis] != 0 ||
         check_nothing_dropped(request.op, request.x.axes, axis, range, value);
}

template <class Loops>
bool engine<Loops>::narrow(const call& request, const slice_lists& lists, const layout& value,
                           region& part) {
  const char* op = request.op;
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
    if (!distinct.check(op, axes[i], part.axes.rank) || !narrow(request, range, value, part)) {
      return false;
    }
  }
  return true;
}

template <class Loops>
bool engine<Loops>::narrow(const call& request, const index_spec& where, const layout& /*value*/,
                           region& part) {
  return detail::narrow(request.op, where, part.axes, part.origin);
}

template <class Loops>
bool engine<Loops>::narrow(const call& request, const diagonal_spec& where, const layout& /*value*/,
                           region& part) {
  return detail::narrow(request.op, where, part.axes, part.origin);
}

template <class Loops>
bool engine<Loops>::assign_region(call& request, const char* name, input&& value,
                                  narrowing choose) {
  const layout& x = request.x.axes;
  // The driver refuses an `out` of another shape.
  region part{request.is_in_place() || same_shape(request.out.axes, x) ? request.out : request.x};
  if (!choose(part) ||
      !check_broadcast(request.op, name, value.axes, part.axes, surplus_axes::drop)) {
    return false;
  }
  const bool leaves_some = request.is_in_place() || part.axes.size() != x.size();
  return drive<Loops>(request, copy_job{{&x, leaves_some, {&value}}, value, part});
}

/// Hands over what an earlier step has made as the result.
template <class Loops>
bool engine<Loops>::assign_result(call& request, input&& result) {
  region whole{request.out};
  return drive<Loops>(request, copy_job{{&result.axes, false, {&result}}, result, whole});
}

} // namespace strew::inline STREW_RELEASE::detail
