#pragma once

// The steps that a mask of bits carries. To the loops, it is a mask of one byte for each element,
// which converts as it is read, and whose strides and offsets count bits.

#include "strew/core/function_ref.hpp"
#include "strew/engine/input.hpp"
#include "strew/plan/overlap.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct bit_fill_slot {};

template <bool IsInverted>
struct unpacks : kernel_key<unpack_slot> {};

/// The input's `fill`, for elements of this size.
template <std::size_t Size>
struct fills_by_bits : kernel_key<bit_fill_slot> {};

inline namespace STREW_BUILD {

[[nodiscard]] inline bool check_bits(const char* op, const layout& words, isize word_bits,
                                     integer length) {
  if (words.rank == 0 || length < 0) {
    return fail(error_kind::invalid_argument, op,
                "bits need words of rank 1 or more and a length of 0 or more, but have {} and {}",
                {words.extents(), length});
  }
  return length == 0 || (length - 1) / word_bits < words.shape[words.rank - 1] ||
         fail(error_kind::invalid_argument, op, "words {} of {} bits are too few for the length {}",
              {words.extents(), word_bits, length});
}

/// For words that are neighbours along their last axis.
inline layout bit_axes(layout words, isize word_bits, isize length) {
  for (int a = 0; a < words.rank - 1; ++a) {
    words.strides[a] = words.shape[a] > 1 ? words.strides[a] * word_bits : 0;
  }
  words.shape[words.rank - 1] = length;
  words.strides[words.rank - 1] = 1;
  return words;
}

} // namespace STREW_BUILD

/// Points a mask at its words, or at a copy of them if they are apart or may be overwritten.
struct opens_bits {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(input<K>& mask, input<K>& packed, const operand* destination,
                  function_ref<std::byte*(isize count, isize item_size)> allocate) {
    if (!evaluate(packed)) {
      return false;
    }
    const int last = packed.axes.rank - 1;
    const isize word_bits = 8 * packed.item_size;
    const isize length = mask.axes.shape[mask.axes.rank - 1];
    typed_operand<K> used = packed;
    used.axes.shape[last] = (length + word_bits - 1) / word_bits;
    mask.data = packed.data;
    if (used.axes.size() > 0 &&
        ((used.axes.shape[last] > 1 && packed.axes.strides[last] != 1) ||
         (destination != nullptr && !packed.is_private && may_meet(used, *destination)))) {
      typed_operand<K> distinct = used.with(without_repeats(used.axes));
      distinct.axes.shape[last] = used.axes.shape[last];
      typed_operand<K> copy = distinct.with(dense(distinct.axes));
      mask.data = copy.data = allocate(copy.axes.size(), copy.item_size);
      if (copy.data == nullptr) {
        return false;
      }
      Loops::copy(copy, distinct);
      used.axes = broadcast(copy.axes, used.axes);
    }

    mask.axes = bit_axes(used.axes, word_bits, length);
    return true;
  }
};

} // namespace strew::inline STREW_RELEASE::detail
