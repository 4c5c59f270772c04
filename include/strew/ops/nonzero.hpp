#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/loops/nonzero_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// `x` as the mask of its nonzero elements.
template <class Device, class X>
auto as_nonzero(const char* op, const X& x) {
  if constexpr (number_type<element_of<const X>>) {
    return detail::as_truth<Device>(op, x);
  } else {
    static_assert(never<X>, "strew: only numbers can be nonzero; for a 16-bit float of your own, "
                            "specialise strew::element_traits");
    return empty_input<Device>();
  }
}

template <class Form>
auto nonzero(Form&& call) {
  using Device = device_in<Form>;
  Device::engine(lists_nonzero())(call, greatest_index<element_in<Form>>(),
                                  Device::kernel(finds_nonzero()));
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns the coordinates of the elements that are not 0, in row-major order, with the shape
/// (count, rank). NaN counts, and -0 does not.
///
///     auto edges = strew::nonzero(adjacency);
template <detail::tensor_like X>
[[nodiscard]] auto nonzero(const X& x) {
  using Device = detail::device_of<const X>;
  const auto make_x = [&] { return detail::as_nonzero<Device>("nonzero", x); };
  detail::fresh_form<std::int64_t, Device, decltype(make_x())> call("nonzero", make_x);
  call.out = detail::shape_input<Device, std::int64_t>({});
  return detail::nonzero(call);
}

/// `nonzero` with its result written to `out`, of any integer type that holds the coordinates.
///
///     strew::nonzero(strew::into(out), adjacency);
template <class Out, detail::tensor_like X>
auto nonzero(const detail::into_target<Out>& out, const X& x) {
  using Device = detail::device_of<Out>;
  using T = detail::element_of<Out>;
  const auto make_x = [&] { return detail::as_nonzero<Device>("nonzero", x); };
  return detail::nonzero(detail::form<T, Device, decltype(make_x())>("nonzero", make_x, out));
}

/// Returns how many elements are not 0.
///
///     std::int64_t tokens = strew::count_nonzero(attention_mask);
template <detail::tensor_like X>
[[nodiscard]] std::int64_t count_nonzero(const X& x) {
  using Device = detail::device_of<const X>;
  return Device::engine(detail::counts_nonzero())("count_nonzero",
                                                  detail::as_nonzero<Device>("count_nonzero", x));
}

STREW_USAGE(nonzero, "([into(out),] x), with a tensor")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
