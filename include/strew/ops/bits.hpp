#pragma once

#include "strew/arguments/bits.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// A mask of `length` elements for each row of `words`, which hold integers of W bits: element i is
/// bit i % W of word i / W. `!` of it is the opposite mask. It keeps a temporary, and refers to any
/// other tensor.
///
///     strew::masked_fill_(logits, !strew::bits(allowed, vocabulary), -INFINITY);
template <detail::tensor_like W>
[[nodiscard]] auto bits(W&& words, detail::integer length) {
  using word = detail::element_of<W>;
  static_assert(detail::integer_type<word>, "strew: bits are packed in integers, and not in bool");
  if constexpr (detail::has_memory<W>) {
    const auto& view = detail::traits_of<W>::borrow(words);
    static_cast<void>(detail::check_bits("bits", detail::view_access::axes(view),
                                         8 * detail::size_of<word>, length));
  }
  return detail::packed_bits<W>{std::forward<W>(words), length, false};
}

STREW_USAGE(bits, "(words, length), with a tensor of integers")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
