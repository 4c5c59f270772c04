#pragma once

// Results that are indices, in any integer type but bool. Kernels know only its size.

#include "strew/core/element.hpp"
#include "strew/core/error.hpp"

#include <limits>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The greatest index that a `T` holds.
template <class T>
constexpr std::uint64_t greatest_index() {
  static_assert(integer_type<T>,
                "strew: this op writes indices, so into(out) must hold integers, and not bool");
  if constexpr (integer_type<T> && sizeof(T) < 8) {
    return static_cast<std::uint64_t>(std::numeric_limits<T>::max());
  } else {
    return isize_max;
  }
}

[[nodiscard]] inline bool check_holds_indices(const char* op, std::uint64_t greatest,
                                              isize length) {
  return length <= 0 || static_cast<std::uint64_t>(length - 1) <= greatest ||
         fail(error_kind::invalid_argument, op,
              "the element type of out holds indices up to {}, but an axis has length {}",
              {greatest, length});
}

STREW_INLINE STREW_ANYWHERE void store_index(std::byte* to, isize index, isize item_size) {
  const auto store_as = [&]<class Word>(Word word) {
    std::memcpy(__builtin_assume_aligned(to, alignof(Word)), &word, sizeof word);
    to += sizeof word;
  };
  switch (item_size) {
  case 1: return store_as(static_cast<std::uint8_t>(index));
  case 2: return store_as(static_cast<std::uint16_t>(index));
  case 4: return store_as(static_cast<std::uint32_t>(index));
  case 8: return store_as(index);
  default: store_as(index); store_as(isize{0});
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
