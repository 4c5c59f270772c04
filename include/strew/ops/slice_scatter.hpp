#pragma once

#include "strew/ops/region.hpp"
#include "strew/ops/usage.hpp"

namespace strew {
namespace detail::inline STREW_BUILD {

/// For a range of `x` that came out empty: throws if that is only because it lies outside the axis,
/// and `value` has data for it.
[[gnu::cold]] inline void check_nothing_dropped(const char* op, const layout& x, int axis,
                                                const slice_spec& range, const layout& value) {
  const auto is_exempt = [](bound end) {
    return end.open || end.value == isize_min || end.value == isize_max;
  };
  const isize start = wrapped(range.start, false, x.shape[axis]);
  const isize stop = wrapped(range.stop, true, x.shape[axis]);
  if (!is_exempt(range.start) && !is_exempt(range.stop) &&
      (range.step > 0 ? start < stop : start > stop) && value.rank > 0 && value.size() != 0 &&
      x.size() != 0) {
    fail(error::out_of_range, op,
         "range {}:{} lies outside axis {} of length {}, so value would be dropped",
         {range.start.value, range.stop.value, axis, x.shape[axis]});
  }
}

/// Narrows `axes`, which began with the shape of the call's `x`.
inline isize narrow_for_scatter(const call& form, layout& axes, const slice_spec& range,
                                const layout& value) {
  const int axis = checked_axis(form.op, range.axis, axes.rank);
  const isize offset = slice_axis(form.op, axes, axis, range);
  if (axes.shape[axis] == 0) {
    check_nothing_dropped(form.op, form.x.axes, axis, range, value);
  }
  return offset;
}

/// Ranges on several axes.
struct slice_lists {
  const axis_list& axes;
  const axis_list& starts;
  const axis_list& ends;
  const axis_list& strides;
};

inline isize narrow_for_scatter(const call& form, layout& axes, const slice_lists& lists,
                                const layout& value) {
  const char* op = form.op;
  check_length(op, "axes", lists.axes);
  check_length(op, "starts", lists.starts);
  check_length(op, "ends", lists.ends);
  check_length(op, "strides", lists.strides);
  const int count = lists.axes.size();
  if (lists.starts.size() != count || lists.ends.size() != count || lists.strides.size() != count) {
    fail(error::invalid_argument, op,
         "axes, starts, ends and strides must be of one length, but have {}, {}, {} and {} entries",
         {count, lists.starts.size(), lists.ends.size(), lists.strides.size()});
  }

  distinct_axes distinct;
  isize offset = 0;
  for (int i = 0; i < count; ++i) {
    const int axis = distinct.checked(op, lists.axes[i], axes.rank);
    offset += detail::narrow_for_scatter(
        form, axes, slice_spec{axis, lists.starts[i].value, lists.ends[i].value, lists.strides[i]},
        value);
  }
  return offset;
}

/// `Ranges` is a `slice_spec` or `slice_lists`.
template <class Ranges>
void scatter_to_slice(call& form, operand&& value, const Ranges& ranges) {
  detail::scatter_to_region(form, "value", value, [&](layout& axes) {
    return detail::narrow_for_scatter(form, axes, ranges, value.axes);
  });
}

template <class Form, class V, class Ranges>
auto slice_scatter(Form&& form, const V& value, const Ranges& ranges) {
  detail::scatter_to_slice(form, detail::erase(detail::as_value<element_in<Form>>(form.op, value)),
                           ranges);
  return form.result();
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Writes `value`, a scalar or a tensor that broadcasts, to a range of one axis of `x`.
///
///     strew::slice_scatter_(cache, keys, {.axis = 2, .start = pos, .stop = pos + n});
template <detail::tensor_like X, class V>
auto slice_scatter_(X&& x, const V& value, const slice_spec& range) {
  return detail::slice_scatter(detail::in_place("slice_scatter_", std::forward<X>(x)), value,
                               range);
}

/// `slice_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::slice_scatter(cache, keys, {.axis = 2, .start = pos, .stop = pos + n});
template <detail::tensor_like X, class V>
auto slice_scatter(const X& x, const V& value, const slice_spec& range) {
  return detail::slice_scatter(detail::out_of_place("slice_scatter", x), value, range);
}

/// `slice_scatter` with its result written to `out`.
///
///     strew::slice_scatter(strew::into(out), cache, keys, {.axis = 2, .start = pos, .stop = pos +
///     n});
template <class T, detail::tensor_like X, class V>
auto slice_scatter(const detail::into_target<T>& out, const X& x, const V& value,
                   const slice_spec& range) {
  return detail::slice_scatter(detail::out_of_place("slice_scatter", out, x), value, range);
}

/// Writes `value` to the slice of `x` that has one range on each of `axes`.
///
///     strew::slice_scatter_(image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
template <detail::tensor_like X, class V>
auto slice_scatter_(X&& x, const V& value, const detail::axis_list& axes,
                    const detail::axis_list& starts, const detail::axis_list& ends,
                    const detail::axis_list& strides) {
  return detail::slice_scatter(detail::in_place("slice_scatter_", std::forward<X>(x)), value,
                               detail::slice_lists{axes, starts, ends, strides});
}

/// `slice_scatter_` on a copy of `x`, which it returns.
///
///     auto result = strew::slice_scatter(image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
template <detail::tensor_like X, class V>
auto slice_scatter(const X& x, const V& value, const detail::axis_list& axes,
                   const detail::axis_list& starts, const detail::axis_list& ends,
                   const detail::axis_list& strides) {
  return detail::slice_scatter(detail::out_of_place("slice_scatter", x), value,
                               detail::slice_lists{axes, starts, ends, strides});
}

/// `slice_scatter` with its result written to `out`.
///
///     strew::slice_scatter(strew::into(out), image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
template <class T, detail::tensor_like X, class V>
auto slice_scatter(const detail::into_target<T>& out, const X& x, const V& value,
                   const detail::axis_list& axes, const detail::axis_list& starts,
                   const detail::axis_list& ends, const detail::axis_list& strides) {
  return detail::slice_scatter(detail::out_of_place("slice_scatter", out, x), value,
                               detail::slice_lists{axes, starts, ends, strides});
}

STREW_USAGE(slice_scatter_, "(x, value, range), where range is {.axis, .start, .stop, .step}, or "
                            "four lists: axes, starts, ends, strides")
STREW_USAGE(slice_scatter, "([into(out),] x, value, range), where range is {.axis, .start, .stop, "
                           ".step}, or four lists: axes, starts, ends, strides")

} // namespace STREW_BUILD
} // namespace strew
