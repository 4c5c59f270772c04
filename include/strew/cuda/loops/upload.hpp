#pragma once

// Numbers from the host travel in the arguments of kernels. Unlike a copy, that never waits, and a
// graph keeps them.

#include "strew/cuda/queue.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct upload_kernel {
  static constexpr isize capacity = 496;

  STREW_ANYWHERE void operator()(isize thread) const { to[thread] = numbers[thread]; }

  isize* to;
  isize numbers[capacity];
};

/// Writes `number(i)` for each i below `size`.
template <class Kernel = upload_kernel>
[[nodiscard]] bool upload_numbers(isize* to, isize size, const auto& number) {
  bool fine = true;
  for (isize first = 0; fine && first < size; first += Kernel::capacity) {
    const isize count = std::min(Kernel::capacity, size - first);
    isize* place = to + first;
    Kernel part{place, {}};
    for (isize i = 0; i < count; ++i) {
      part.numbers[i] = number(first + i);
    }
    fine = launch(count, part);
  }
  return fine;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
