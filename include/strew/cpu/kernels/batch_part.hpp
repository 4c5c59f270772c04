#pragma once

#include "strew/cpu/kernel_types.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Up to `most` elements of a batch, from `first` on, to be drawn to `out` instead. A scattered
/// batch must be taken whole.
inline sample_batch part_of(const sample_batch& batch, isize first, isize most, void* out,
                            const parameter_span* parameters) {
  sample_batch part = batch;
  part.out = static_cast<std::byte*>(out);
  part.count = std::min(most, batch.count - first);
  part.start.position += static_cast<std::uint64_t>(first);
  part.parameters = parameters;
  return part;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
