#pragma once

#include "strew/core/layout.hpp"

#include <cstddef>

namespace strew::inline STREW_RELEASE::detail {

/// Where the elements of a tensor lie. Their type is erased to a size.
struct operand {
  std::byte* data;
  isize item_size;
  layout axes;
};

} // namespace strew::inline STREW_RELEASE::detail
