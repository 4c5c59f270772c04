#pragma once

// All the memory that a call needs for a while. Whoever needs some asks first, and one allocation
// then serves them all. Only a check that keeps what it finds needs another, before the write's.

#include "strew/core/layout.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Its address is known once the area has allocated. One that is empty has none.
class scratch_part {
public:
  scratch_part() = default;
  scratch_part(std::byte* const* block, isize offset) : block_(block), offset_(offset) {}

  bool is_empty() const { return block_ == nullptr; }

  template <class T = std::byte>
  T* data() const {
    return is_empty() ? nullptr : reinterpret_cast<T*>(*block_ + offset_);
  }

private:
  std::byte* const* block_ = nullptr;
  isize offset_ = 0;
};

template <class Buffer>
class scratch_area {
public:
  /// Room for `count` items, which are not initialised.
  STREW_NOINLINE scratch_part ask(isize count, isize item_size) {
    const isize first = units_;
    isize bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes)) {
      bytes = isize_max;
    }
    units_ += bytes / unit + (bytes % unit != 0 ? 1 : 0);
    return bytes == 0 ? scratch_part()
                      : scratch_part(starts_ + round_, std::min(first, isize_max / unit) * unit);
  }

  /// Gets all that was asked for since the last time.
  [[nodiscard]] bool allocate(const char* op) {
    if (units_ == 0) {
      return true;
    }
    STREW_ASSERT(round_ < 2);
    const bool is_done = blocks_[round_].allocate(op, std::exchange(units_, 0), unit);
    starts_[round_] = blocks_[round_].data();
    ++round_;
    return is_done;
  }

private:
  static constexpr isize unit = 64;

  isize units_ = 0;
  int round_ = 0;
  std::byte* starts_[2] = {};
  Buffer blocks_[2];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
