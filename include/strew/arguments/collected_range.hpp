#pragma once

#include <algorithm>
#include <span>

#include "strew/core/host_buffer.hpp"
#include "strew/engine/input.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The elements of a range that is not contiguous, as an input of rank 1.
template <class K>
class collected_range : public input<K> {
public:
  using input<K>::data;
  using input<K>::item_size;
  using input<K>::axes;

  template <class R>
  collected_range(const char* op, R& range, kernel_in<K, copy_slot> kernel,
                  const conversion_steps<K>* converted)
      : input<K>{
            {{nullptr, size_of<std::ranges::range_value_t<std::remove_const_t<R>>>, line_of(0)},
             kernel,
             converted}} {
    this->is_private = true;
    using plain = std::remove_const_t<R>;
    // Some ranges, such as `views::filter`, change as they are read, and so cannot be read as
    // const.
    if constexpr (std::ranges::input_range<R>) {
      collect(op, range);
    } else if constexpr (std::copy_constructible<plain>) {
      collect(op, plain(range));
    } else {
      collect(op,
              const_cast<plain&>(range)); // had its owner declared it const, nothing could read it
    }
  }

private:
  template <class R>
  void collect(const char* op, R&& range) {
    static_assert(!std::same_as<std::ranges::sentinel_t<R>, std::unreachable_sentinel_t>,
                  "strew: this range never ends; bound it, as with std::views::take");
    isize capacity = 0;
    if constexpr (std::ranges::sized_range<R>) {
      const auto size = static_cast<std::uint64_t>(std::ranges::size(range));
      capacity = dense_layout(op, {size}, item_size).size();
    }
    if (has_failed() || !grow_to(op, capacity)) {
      return;
    }
    isize& count = axes.shape[0];
    for (auto next = std::ranges::begin(range); next != std::ranges::end(range); ++next) {
      if (count == capacity) {
        capacity = 2 * capacity + 64;
        if (!grow_to(op, capacity)) {
          return;
        }
      }
      const std::ranges::range_value_t<R> item(*next);
      std::memcpy(data + count++ * item_size, static_cast<const void*>(&item), sizeof item);
    }
  }

  STREW_NOINLINE bool grow_to(const char* op, isize capacity) {
    host_buffer larger;
    if (!larger.allocate(op, capacity, item_size)) {
      return false;
    }
    if (data != nullptr) {
      std::memcpy(larger.data(), data, static_cast<std::size_t>(axes.size() * item_size));
    }
    memory_.swap(larger);
    data = memory_.data();
    return true;
  }

  host_buffer memory_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
