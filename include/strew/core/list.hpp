#pragma once

#include "strew/core/integer.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>

namespace strew::inline STREW_RELEASE::detail {

/// An argument with one integer per axis: a brace list or a range. Of a list that is too long, it
/// keeps the length alone, so that the op that refuses it can give its own name.
class axis_list {
public:
  // Without it, nvcc would make `{}` a list of one 0.
  STREW_INLINE axis_list() {} // NOLINT(modernize-use-equals-default): "= default" would zero it
  STREW_INLINE axis_list(std::initializer_list<integer> items) { append(items); }

  template <std::ranges::input_range R>
    requires integer_like<std::ranges::range_value_t<R>>
  STREW_INLINE axis_list(R&& items) {
    append(items);
  }

  STREW_INLINE int size() const { return size_; }
  STREW_INLINE bool too_long() const { return size_ > max_rank; }
  STREW_INLINE integer operator[](int position) const { return items_[position]; }

private:
  template <class R>
  STREW_INLINE void append(R& items) {
    for (const std::ranges::range_value_t<R> item : items) {
      if (size_++ == max_rank) {
        return;
      }
      items_[size_ - 1] = integer(item);
    }
  }

  int size_ = 0;
  integer items_[max_rank];
};

} // namespace strew::inline STREW_RELEASE::detail
