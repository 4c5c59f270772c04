#pragma once

#include "strew/arguments/inputs.hpp"

#include <initializer_list>

namespace strew::detail::inline STREW_BUILD {

/// An entry of an index in braces. It takes any number, so that a wrong type gets a clear error.
struct listed_index {
  template <real_type I>
  constexpr listed_index(I from) {
    static_assert(integer_type<I>, "strew: an index must hold integers; convert it first");
    if constexpr (integer_type<I>) {
      value = from;
    }
  }

  integer value = 0;
};

using brace_list = std::initializer_list<listed_index>;

template <class I>
concept index_like = tensor_like<I> || std::is_arithmetic_v<std::remove_reference_t<I>>;

template <class Index>
integer index_as_given(const std::byte* element) {
  return load_element<Index>(element);
}

/// `Held` is the input, which may own its elements.
template <class Held>
struct held_indices {
  operator index_input() { return {tensor, read, as_given}; }

  Held tensor;
  any_kernel read;
  integer (*as_given)(const std::byte*);
};

template <class Device, class I>
auto as_indices(const char* op, I& index) {
  if constexpr (integer_type<I>) {
    auto alone = view_access::rank_zero(&index);
    return detail::as_indices<Device>(op, alone);
  } else if constexpr (requires {
                         requires integer_type<element_of<I>> ||
                                      std::same_as<element_of<I>, listed_index>;
                       }) {
    using T = std::conditional_t<integer_type<element_of<I>>, element_of<I>, integer>;
    return held_indices<decltype(detail::to_input(op, index, {}))>{
        detail::to_input(op, index, Device::kernel(copies_slowly())),
        Device::kernel(reads_indices<T>()), index_as_given<T>};
  } else {
    static_assert(never<I>, "strew: an index must hold integers; convert it first, or use a "
                            "masked op for a tensor of bool");
    return held_indices<input>{};
  }
}

} // namespace strew::detail::inline STREW_BUILD
