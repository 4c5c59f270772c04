#pragma once

#include "strew/core/error.hpp"

#include <utility>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Memory that a call holds until it returns. Running out of it is an error like any other.
class host_buffer {
public:
  host_buffer() = default;
  host_buffer(const host_buffer&) = delete;
  host_buffer& operator=(const host_buffer&) = delete;
  ~host_buffer() {
    if (data_ != nullptr) {
      ::operator delete(data_);
    }
  }

  /// Makes room for `count` items, which are not initialised. Call it once.
  [[nodiscard]] STREW_NOINLINE bool allocate(const char* op, isize count, isize item_size) {
    STREW_ASSERT(data_ == nullptr && count >= 0);
    std::ptrdiff_t bytes = 0;
    if (!__builtin_mul_overflow(count, item_size, &bytes)) {
      data_ =
          static_cast<std::byte*>(::operator new(static_cast<std::size_t>(bytes), std::nothrow));
    }
    return data_ != nullptr ||
           fail(error_kind::out_of_memory, op, "there is no memory for {} items of {} bytes",
                {count, item_size});
  }

  std::byte* data() const { return data_; }
  void swap(host_buffer& other) noexcept { std::swap(data_, other.data_); }

private:
  std::byte* data_ = nullptr;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
