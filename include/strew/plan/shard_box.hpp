#pragma once

#include "strew/core/layout.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// A box of a global tensor, whose size is that of the op's result.
struct shard_box {
  layout global; // row-major
  isize offsets[max_rank];

  /// The row-major place of the box's first element.
  STREW_INLINE isize origin() const {
    isize place = 0;
    for (int a = 0; a < global.rank; ++a) {
      place += offsets[a] * global.strides[a];
    }
    return place;
  }

  /// The places of all its elements, from that one on.
  STREW_INLINE layout places(layout shape) const {
    for (int a = 0; a < shape.rank; ++a) {
      shape.strides[a] = global.strides[a];
    }
    return shape;
  }
};

} // namespace strew::inline STREW_RELEASE::detail
