#pragma once

// The arguments of categorical and softmax.

#include "strew/arguments/parameters.hpp"
#include "strew/engine/tokens.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// One `sampling_options`, or a range or a tensor with one for each row.
template <class O>
concept options_like = std::same_as<O, sampling_options> ||
                       (has_memory<const O> && tensor_of<const O, sampling_options>);

/// Options on the host serve any device.
template <class Device, options_like O>
input_on<Device> as_options(const char* op, const O& options) {
  if constexpr (std::same_as<O, sampling_options>) {
    return {{{detail::bytes_of(&options), size_of<O>, layout()}, {}, nullptr, true}, nullptr, true};
  } else {
    constexpr bool is_on_host = std::same_as<device_of<const O>, cpu>;
    require_same_device<is_on_host || std::same_as<device_of<const O>, Device>>();
    input_on<Device> given = detail::memory_input<Device>(op, options, {});
    given.is_on_host = is_on_host;
    given.is_private = true;
    return given;
  }
}

template <class Logit>
constexpr bool check_logit_type() {
  static_assert(continuous_type<Logit>,
                "strew: logits and probabilities must be half, bfloat16, float or double; "
                "convert them first, as with xt::cast<T>(strew::as_xtensor(view))");
  return continuous_type<Logit>;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
