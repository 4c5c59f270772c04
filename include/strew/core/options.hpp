#pragma once

#include "strew/core/integer.hpp"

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

/// How `categorical` and `softmax` weigh a row of logits. The three cuts apply in this order.
///
///     auto tokens = strew::categorical(logits, {.temperature = 0.8, .top_k = 40, .top_p = 0.95}, gen);
struct sampling_options {
  /// At 0, the first of the greatest logits is taken.
  double temperature = 1;
  /// Keeps the logits that reach the k-th greatest. 0 or less keeps all.
  detail::integer top_k = 0;
  /// Keeps a logit if the greater ones weigh less than this share of what `top_k` kept.
  double top_p = 1;
  /// Keeps a logit that weighs at least this share of the greatest.
  double min_p = 0;
};

} // namespace strew::inline STREW_RELEASE
