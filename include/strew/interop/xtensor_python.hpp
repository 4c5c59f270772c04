#pragma once

// xtensor-python turns NumPy's byte strides into elements by an unsigned division, which loses
// both the sign and the remainder. Its containers are known here by their members alone.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "strew/core/tensor_view.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Gives a negative stride its sign back. No true stride is that large: its bytes would overflow.
constexpr isize signed_stride(isize stride, std::size_t item_size) {
  const auto bits = static_cast<std::size_t>(stride);
  if (stride < 0 || bits <= PTRDIFF_MAX / item_size || bits > SIZE_MAX / item_size) {
    return stride;
  }
  const std::size_t items_in_address_space = (0 - item_size) / item_size + 1;
  return static_cast<std::ptrdiff_t>(bits - items_in_address_space);
}

/// A view's multiples and sums of such strides come out right only once they are added to a
/// pointer. This is the distance that the pointer then moves.
constexpr isize wrapped_like_an_address(std::size_t items, std::size_t item_size) {
  const auto bytes = static_cast<std::ptrdiff_t>(items * item_size);
  const auto size = static_cast<std::ptrdiff_t>(item_size);
  return bytes % size == 0 ? bytes / size : static_cast<std::ptrdiff_t>(items);
}

/// Reaches the protected `python_array()`. Python's own `strides` attribute would need the GIL.
template <class E>
struct numpy_access : E {
  template <class Self = numpy_access>
  static auto array_of(const E& e) -> decltype((e.*&Self::python_array)()) {
    return (e.*&Self::python_array)();
  }
};

/// `PyArray_STRIDES` is unqualified, so that it is found whichever header was included first.
template <class E>
concept numpy_container = requires(const E& e) {
  e.ptr();
  requires !std::is_final_v<E>;
  PyArray_STRIDES(numpy_access<E>::array_of(e));
};

/// Why a container's elements must not be written, or null.
template <class E>
const char* numpy_read_only([[maybe_unused]] const E& e) {
  if constexpr (requires {
                  requires numpy_container<E>;
                  PyArray_FLAGS(numpy_access<E>::array_of(e));
                }) {
    constexpr int writeable = 0x0400; // NPY_ARRAY_WRITEABLE
    if (e.ptr() != nullptr && (PyArray_FLAGS(numpy_access<E>::array_of(e)) & writeable) == 0) {
      return "a NumPy array whose writeable flag is false; write to a copy, or use the op's "
             "out-of-place form";
    }
  }
  return nullptr;
}

/// Refuses such arrays as a field of a packed record.
template <class E>
void check_numpy_strides([[maybe_unused]] const E& e) {
  if constexpr (numpy_container<E>) {
    constexpr auto item_size = static_cast<isize>(sizeof(typename E::value_type));
    if (e.ptr() == nullptr || e.size() == 0) {
      return;
    }
    const auto* byte_strides = PyArray_STRIDES(numpy_access<E>::array_of(e));
    for (std::size_t a = 0; a < e.dimension(); ++a) {
      if (!check_byte_stride(static_cast<isize>(e.shape()[a]), byte_strides[a],
                             static_cast<isize>(a), item_size)) {
        return;
      }
    }
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
