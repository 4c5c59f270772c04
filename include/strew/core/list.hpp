#pragma once

#include <concepts>
#include <initializer_list>
#include <ranges>
#include <type_traits>

#include "strew/core/config.hpp"

namespace strew::detail {

template <class T>
concept integer_type = std::integral<T> && !std::same_as<std::remove_cv_t<T>, bool>;

/// An argument of any integer type. Unlike a plain `int64_t`, it takes a `size_t` in braces without
/// a narrowing warning, and saturates where that would turn negative.
struct integer {
  template <integer_type I>
  STREW_INLINE constexpr integer(I from) : value(static_cast<isize>(from)) {
    if (std::is_unsigned_v<I> && value < 0) {
      value = isize_max;
    }
  }
  STREW_INLINE constexpr operator isize() const { return value; }

  isize value;
};

/// An argument with one integer per axis: a brace list or a range. Of a list that is too long, it
/// keeps the length alone, so that the op that refuses it can give its own name.
class axis_list {
public:
  STREW_INLINE axis_list(std::initializer_list<integer> items) { append(items); }

  template <std::ranges::input_range R>
    requires integer_type<std::ranges::range_value_t<R>>
  STREW_INLINE axis_list(R&& items) {
    append(items);
  }

  STREW_INLINE int size() const { return size_; }
  STREW_INLINE bool too_long() const { return size_ > max_rank; }
  STREW_INLINE isize operator[](int position) const { return items_[position]; }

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
  isize items_[max_rank];
};

} // namespace strew::detail
