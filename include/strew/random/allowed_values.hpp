#pragma once

#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// An interval of floats or doubles, as bits, and the words for it in an error.
struct allowed_values {
  allowed_values(allowed values, isize size) : real_size(size) {
    const bool single = real_size == 4;
    greatest = single ? 0x7F7FFFFF : 0x7FEFFFFFFFFFFFFF;
    switch (values) {
    case allowed::anything: greatest = ~std::uint64_t{} >> (65 - 8 * real_size); [[fallthrough]];
    case allowed::finite:
      least = greatest | std::uint64_t{1} << (8 * real_size - 1);
      description = "finite";
      break;
    case allowed::not_negative: description = "finite and at least 0"; break;
    case allowed::positive:
      least = 1;
      description = "finite and above 0";
      break;
    case allowed::count: // always read as a double
      greatest = 0x4310000000000000;
      description = "in [0, 2^50]";
      break;
    case allowed::probability:
      greatest = single ? 0x3F800000 : 0x3FF0000000000000;
      description = "in [0, 1]";
    }
  }

  bool contain(const std::byte* value) const {
    return real_size == 4 ? contain_bits(load_element<std::uint32_t>(value))
                          : contain_bits(load_element<std::uint64_t>(value));
  }

  template <class Word>
  STREW_ANYWHERE bool contain_bits(Word bits) const {
    const auto first = static_cast<Word>(least);
    return one_lane::steps_between<Word>(first, bits) <=
           one_lane::steps_between<Word>(first, static_cast<Word>(greatest));
  }

  isize real_size;
  std::uint64_t least = 0;
  std::uint64_t greatest;
  const char* description = "";
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
