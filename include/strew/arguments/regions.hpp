#pragma once

#include "strew/arguments/forms.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The `narrowing` to `where`, for a value of this shape. It refers to its arguments.
template <class Device, class Part>
auto narrowing_to(const call& request, const Part& where, const layout& value) {
  return [&](region& part) { return Device::engine::narrow(request, where, value, part); };
}

/// Writes `value`, which messages call `name`, to a part of the result.
template <class Form, class V, class Part>
auto scatter_to_part(Form&& request, const char* name, const V& value, const Part& where) {
  using Device = device_in<Form>;
  auto erased = detail::as_value<Device, element_in<Form>>(request.op, value);
  Device::engine::assign_region(request, name, std::move(erased),
                                detail::narrowing_to<Device>(request, where, erased.axes));
  return request.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
