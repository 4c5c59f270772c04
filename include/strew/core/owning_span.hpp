#pragma once

#include "strew/platform/config.hpp"

#include <algorithm>
#include <span>

namespace strew::inline STREW_RELEASE::detail::no_adl {

/// A span of one number for each axis, which points to its own copy of them.
class owning_span : public std::span<const isize> {
public:
  STREW_INLINE explicit owning_span(span numbers) { *this = numbers; }
  STREW_INLINE owning_span(const owning_span& other) : owning_span(span(other)) {}

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  STREW_INLINE owning_span& operator=(const owning_span& other) { return *this = span(other); }
  STREW_INLINE owning_span& operator=(span numbers) {
    if (numbers.size() <= max_rank) {
      for (std::size_t a = 0; a < numbers.size(); ++a) {
        copy_[a] = numbers[a];
      }
      numbers = {copy_, numbers.size()};
    }
    span::operator=(numbers);
    return *this;
  }

private:
  isize copy_[max_rank];
};

} // namespace strew::inline STREW_RELEASE::detail::no_adl

// As for any span, an algorithm may return an iterator into a temporary one.
template <>
inline constexpr bool std::ranges::enable_borrowed_range<strew::detail::owning_span> = true;
