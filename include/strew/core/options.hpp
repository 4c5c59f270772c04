#pragma once

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE {

/// How an indexed write combines what goes to one element. With `assign`, the last wins.
enum class reduction { assign, add, mul, min, max, mean };

/// What a negative index means: it counts from the end, is a padding slot that writes nothing and
/// reads as zeros, or is an error. As in PyTorch, `by_op` is `wrap` in `index_fill`, `index_get`
/// and `index_put`, and `refuse` in the others.
enum class negative { wrap, skip, refuse, by_op };

/// The last argument of `put_along_axis`, `index_put` and `index_reduce`.
///
///     strew::index_reduce_(pooled, voxel, 0, points, {.reduce = strew::reduction::max});
struct scatter_options {
  reduction reduce = reduction::assign;
  /// If false, an element that is written ignores its old value.
  bool include_self = true;
  strew::negative negative = strew::negative::by_op;
};

/// The last argument of `index_fill`, `index_copy`, `index_add` and the indexed reads.
///
///     strew::index_copy_(cache, slots, 0, keys, {.negative = strew::negative::skip});
struct index_options {
  strew::negative negative = strew::negative::by_op;
};

/// The last argument of `tensor_scatter`.
///
///     strew::tensor_scatter_(cache, keys, lengths, -2, {.circular = true});
struct cache_options {
  /// Whether a write goes on at the start of the axis, rather than throw at its end.
  bool circular = false;
  /// Whether to refuse a tensor value or write indices that would have to broadcast.
  bool exact = true;
  strew::negative negative = strew::negative::refuse;
};

} // namespace strew::inline STREW_RELEASE
