#pragma once

// slice_scatter, select_scatter, diagonal_scatter and copy_ are all "assign `value` to a part of
// the result".

#include "strew/core/slicing.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {
/// The part of a tensor that is all of it.
struct whole_tensor {};

inline namespace STREW_BUILD {

/// Assigns `source`, broadcast, to a part of the result. The loop gets that part as its `out`.
template <class K>
struct copy_job : job<K, 1> {
  static constexpr job_traits traits{.converts_source = true, .writes_part = true};

  used_elements<K> used() const { return {part.axes}; }

  input<K>& source;
  typed_operand<K>& part;
  /// The elements from the result's first to the part's.
  isize origin;
};

/// For a range of `x` that came out empty: fails if it was not written so, and `value` has data for
/// it.
[[nodiscard]] STREW_COLD inline bool check_nothing_dropped(const char* op, const layout& x,
                                                           int axis, const slice_spec& range,
                                                           const layout& value) {
  const auto& [given_axis, start, stop, step] = range;
  if (value.rank == 0 || value.size() == 0 || x.size() == 0 || start.open || stop.open) {
    return true;
  }
  const auto is_ordinary = [](bound end) {
    return end.value != isize_min && end.value != isize_max;
  };
  const auto advances = [&](isize from, isize to) {
    return range.step > 0 ? from < to : from > to;
  };
  const isize length = x.shape[axis];
  if (is_ordinary(start) && is_ordinary(stop) &&
      advances(wrapped(start, false, length), wrapped(stop, true, length))) {
    return fail(error_kind::out_of_range, op,
                "range {}:{} lies outside axis {} of length {}, so value would be dropped",
                {start.value, stop.value, axis, length});
  }
  const bool crosses_zero =
      start.is_below_zero
          ? step > 0 && !stop.is_below_zero && stop.value < start.value
          : is_ordinary(start) && is_ordinary(stop) && advances(start.value, stop.value);
  return !crosses_zero ||
         fail(error_kind::out_of_range, op,
              "range {}:{} is empty on axis {} of length {}, as just one of its bounds is below 0, "
              "so "
              "value would be dropped; count both from the same end, or leave out .stop",
              {start.value, stop.value, axis, length});
}

/// A range with a start and no stop has all the rest of the axis, which a token must not fill.
[[nodiscard]] inline bool check_not_stretched(const char* op, const layout& part, int axis,
                                              const layout& value) {
  const int own_axis = axis + value.rank - part.rank;
  const isize length = own_axis < 0 ? 1 : value.shape[own_axis];
  return value.rank == 0 || length == part.shape[axis] ||
         fail(part.shape[axis] == 0 ? error_kind::out_of_range : error_kind::invalid_argument, op,
              "value {} has length {} on axis {}, but a range with no .stop takes all the {} that "
              "are left; give the range its .stop",
              {value.extents(), length, axis, part.shape[axis]});
}

// Each `choose_part` narrows `part`, which starts as all of `x`, for a value of this shape.

[[nodiscard]] inline bool choose_part(const char* op, const layout& x, const slice_spec& range,
                                      const layout& value, layout& part, isize& origin) {
  if (!narrow(op, range, part, origin)) {
    return false;
  }
  const int axis = wrapped_axis(range.axis, part.rank);
  if (range.stop.open && !range.start.open) {
    return check_not_stretched(op, part, axis, value);
  }
  return part.shape[axis] != 0 || check_nothing_dropped(op, x, axis, range, value);
}

[[nodiscard]] inline bool choose_part(const char* op, const layout& x, const slice_lists& lists,
                                      const layout& value, layout& part, isize& origin) {
  return for_each_range(op, lists, part.rank, [&](const slice_spec& range) {
    return choose_part(op, x, range, value, part, origin);
  });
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

/// A column is oriented first, as `choose_part` looks at the value's shape.
template <class K, class Part>
[[nodiscard]] STREW_COLD bool orient_to_part(const char* op, const char* name, input<K>& value,
                                             const layout& x, const Part& where) {
  layout part = x;
  isize origin = 0;
  return choose_part(op, x, where, layout(), part, origin) &&
         orient_column(op, name, value.axes, part);
}

/// `value_shape` is that of the value which the part was chosen for.
template <class Loops, class K, class Part>
bool assign_part(op_call<K>& call, const char* name, input<K>& value, const Part& where,
                 const layout& value_shape) {
  const layout& x = call.x.axes;
  // The driver refuses an `out` of another shape.
  typed_operand<K> part = call.is_in_place() || same_shape(call.out.axes, x) ? call.out : call.x;
  isize origin = 0;
  if ((value.is_column && !orient_to_part(call.op, name, value, x, where)) ||
      !choose_part(call.op, x, where, value_shape, part.axes, origin) ||
      !(same_shape(value.axes, part.axes) ||
        check_broadcast(call.op, name, value.axes, part.axes, surplus_axes::drop))) {
    return false;
  }
  const bool leaves_some = call.is_in_place() || part.axes.size() != x.size();
  return drive<Loops>(call, copy_job<K>{{&x, leaves_some, value}, value, part, origin});
}

} // namespace STREW_BUILD

/// Messages call the value `name`.
template <class Part>
struct scatters_part {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const char* name, input<K>&& value, const Part& where) {
    return assign_part<Loops>(call, name, value, where, value.axes);
  }
};

} // namespace strew::inline STREW_RELEASE::detail
