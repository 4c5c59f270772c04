#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/kernels/top_k.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class X, class Form>
auto argtopk(Form& call, integer k, integer axis, first_taken first) {
  using T = element_of<const X>;
  if constexpr (real_type<T> && sizeof(T) <= 8) {
    device_in<Form>::engine(lists_top_k())(
        call, k, axis, ranking_of<signed_canonical<T>>(first == first_taken::least),
        greatest_index<element_in<Form>>(),
        device_in<Form>::kernel(ranks<sizeof(T), ranked_kind<T>>()));
  } else {
    static_assert(never<X>, "strew: argtopk takes bool, integers or real floats of up to 64 bits");
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Makes `argtopk` take the least elements, least first.
inline constexpr auto smallest = detail::first_taken::least;

/// Returns the indices of the `k` greatest elements along `axis`, greatest first. Of equal ones the
/// earlier comes first, and a NaN is greater than any number.
///
///     auto experts = strew::argtopk(router_logits, 2);
template <detail::tensor_like X>
[[nodiscard]] auto argtopk(const X& x, detail::integer k, detail::axis_number axis = -1,
                           detail::first_taken first = detail::first_taken::greatest) {
  using Device = detail::device_of<const X>;
  const auto make_x = [&] { return detail::as_input<Device>("argtopk", x); };
  detail::fresh_form<std::int64_t, Device, decltype(make_x())> call("argtopk", make_x);
  call.out = detail::shape_input<Device, std::int64_t>({});
  return detail::argtopk<X>(call, k, axis, first);
}

/// `argtopk` with its result written to `out`, of any integer type that holds the indices.
///
///     strew::argtopk(strew::into(nearest), distances, 10, -1, strew::smallest);
template <class Out, detail::tensor_like X>
auto argtopk(const detail::into_target<Out>& out, const X& x, detail::integer k,
             detail::axis_number axis = -1,
             detail::first_taken first = detail::first_taken::greatest) {
  using Device = detail::device_of<Out>;
  const auto make_x = [&] { return detail::as_input<Device>("argtopk", x); };
  detail::form<detail::element_of<Out>, Device, decltype(make_x())> call("argtopk", make_x, out);
  return detail::argtopk<X>(call, k, axis, first);
}

STREW_USAGE(argtopk, "([into(out),] x, k[, axis[, strew::smallest]])")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
