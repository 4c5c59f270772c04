#pragma once

// The CPU as the driver sees it.

#include "strew/cpu/loops/copy.hpp"
#include "strew/cpu/loops/fit.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct cpu_loops {
  using kernels = cpu_kernels;
  using buffer = host_buffer;
  using scratch = host_scratch;

  struct visit {
    STREW_INLINE static bool begin(const auto& /*call*/, const auto& /*inputs*/) {
      return check_backend();
    }
  };

  static constexpr auto copy = copy_elements;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
