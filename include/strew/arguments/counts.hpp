#pragma once

// Results that are whole numbers, in any type that holds them.

#include "strew/arguments/parameters.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The greatest number up to which a `T` holds every whole one.
template <class T>
constexpr std::uint64_t counts_up_to() {
  if constexpr (float16_type<T>) {
    return element_traits<T>::format == float16_format::binary16 ? 2048 : 256;
  } else if constexpr (integer_element<T>) {
    return static_cast<std::uint64_t>(std::numeric_limits<T>::max());
  } else {
    return std::uint64_t{1} << std::numeric_limits<real_of<T>>::digits;
  }
}

/// `sample` for a law that counts. It checks its greatest result against that number.
template <distribution Law, shape_from Shape = shape_from::call, class Form, class G, class... P>
auto sample_counts(Form&& call, G& gen, const P&... given) {
  return detail::sample<Law, double, Shape>(call, gen, given...,
                                            static_cast<double>(counts_up_to<element_in<Form>>()));
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
