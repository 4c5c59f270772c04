#pragma once

#include "strew/arguments/inputs.hpp"
#include "strew/cpu/loops/filling_loop.hpp"
#include "strew/cpu/loops/tally_loop.hpp"

#include <initializer_list>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// An entry of an index in braces. It takes any number, so that a wrong type gets a clear error.
struct listed_index {
  template <real_like I>
  constexpr listed_index(I from) {
    static_assert(integer_like<I>, "strew: an index must hold integers; convert it first");
    if constexpr (integer_like<I>) {
      value = from;
    }
  }

  integer value = 0;
};

using brace_list = std::initializer_list<listed_index>;

template <class I>
concept index_like = tensor_like<I> || std::is_arithmetic_v<std::remove_reference_t<I>> ||
                     plain_enum<std::remove_cvref_t<I>>;

/// The integers whose bits the elements of an index have. Types with the same bits share a kernel.
template <class Element>
struct index_bits : std::conditional<integer_type<Element>, Element, integer> {};
template <integer_type Element>
  requires(sizeof(Element) <= 8)
struct index_bits<Element>
    : std::conditional<std::is_signed_v<Element>, std::make_signed_t<bits_of<Element>>,
                       bits_of<Element>> {};
template <plain_enum Element>
struct index_bits<Element> : index_bits<std::underlying_type_t<Element>> {};

template <class Index>
integer index_as_given(const std::byte* element) {
  return load_element<Index>(element);
}

/// `Held` is the input, which may own its elements.
template <class Device, class Held, bool IsForUpload = false>
struct held_indices {
  index_input<typename Device::kernels> erased() {
    if constexpr (IsForUpload) {
      tensor.is_on_host = tensor.is_private = true;
    }
    return {tensor, read, as_given};
  }

  Held tensor;
  kernel_in<typename Device::kernels, index_slot> read;
  integer (*as_given)(const std::byte*);
};

/// Whether a GPU takes this index from the host.
template <class I>
concept host_list = std::ranges::input_range<std::remove_const_t<I>> && !xtensor_like<I> &&
                    std::same_as<device_of<I>, cpu>;

template <class Device, class I, bool IsHostList = host_list<I>>
STREW_INLINE auto as_indices(const char* op, I& index) {
  if constexpr (integer_like<std::remove_const_t<I>>) {
    auto alone = view_access::rank_zero(&index);
    return detail::as_indices<Device, decltype(alone), true>(op, alone);
  } else if constexpr (requires {
                         requires integer_like<element_of<I>> ||
                                      std::same_as<element_of<I>, listed_index>;
                       }) {
    require_same_device<IsHostList || std::same_as<device_of<I>, Device>>();
    using T = typename index_bits<element_of<I>>::type;
    using Held = decltype(detail::to_input<Device>(op, index, {}));
    if constexpr (std::same_as<Device, cpu>) {
      return held_indices<cpu, Held>{
          detail::to_input<cpu>(op, index, cpu::kernel(copies_slowly<sizeof(T)>())),
          cpu::kernel(reads_indices<T>()), index_as_given<T>};
    } else if constexpr (IsHostList) {
      return held_indices<Device, Held, true>{
          detail::to_input<Device>(op, index, {}), {}, index_as_given<T>};
    } else {
      return held_indices<Device, Held>{
          detail::to_input<Device>(op, index, copy_kernel<Device, T>()),
          Device::kernel(reads_indices<T>()), index_as_given<T>};
    }
  } else {
    static_assert(never<I>, "strew: an index must hold integers; convert it first, or use a "
                            "masked op for a tensor of bool");
    return held_indices<Device, input_on<Device>>{};
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
