#pragma once

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE {

/// How an indexed write combines what goes to one element. With `assign`, the last wins.
enum class reduction { assign, add, mul, min, max, mean };

/// What a negative index means: it counts from the end, is a padding slot that writes nothing, or
/// is an error.
enum class negative { wrap, skip, refuse };

/// The last argument of `put_along_axis`, `index_put` and `index_reduce`.
///
///     strew::index_reduce_(pooled, voxel, 0, points, {.reduce = strew::reduction::max});
struct scatter_options {
  reduction reduce = reduction::assign;
  /// If false, an element that is written ignores its old value.
  bool include_self = true;
  strew::negative negative = strew::negative::wrap;
};

/// The last argument of `index_fill`, `index_copy` and `index_add`.
///
///     strew::index_copy_(cache, slots, 0, keys, {.negative = strew::negative::skip});
struct index_options {
  strew::negative negative = strew::negative::wrap;
};

} // namespace strew::inline STREW_RELEASE
