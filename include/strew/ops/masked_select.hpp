#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/loops/masked_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class M>
auto masked_select(Form&& call, const M& mask) {
  using Device = device_in<Form>;
  Device::engine(selects_masked())(
      call, detail::as_mask<Device>(call.op, mask),
      kernel_for_reading<Form>(moves_masked<sizeof(element_in<Form>), masked_move::compress>()));
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Returns the elements of `x` where `mask` is true, in row-major order, as a tensor of rank 1.
///
///     auto positive = strew::masked_select(scores, scores > 0);
template <detail::tensor_like X, detail::tensor_like M>
[[nodiscard]] auto masked_select(const X& x, const M& mask) {
  return detail::masked_select(detail::out_of_place("masked_select", x), mask);
}

/// `masked_select` with its result written to `out`, which may have another type of the same kind.
///
///     strew::masked_select(strew::into(out), scores, scores > 0);
template <class Out, detail::tensor_like X, detail::tensor_like M>
auto masked_select(const detail::into_target<Out>& out, const X& x, const M& mask) {
  return detail::masked_select(detail::reading("masked_select", out, x), mask);
}

STREW_USAGE(masked_select, "([into(out),] x, mask), with tensors")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
