#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/cpu/loops/region_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Writes `value`, which messages call `name`, to a part of the result.
template <class Form, class V, class Part>
auto scatter_to_part(Form&& call, const char* name, const V& value, const Part& where) {
  using Device = device_in<Form>;
  Device::engine(scatters_part<Part>())(
      call, name, detail::as_value<Device, element_in<Form>>(call.op, value), where);
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
