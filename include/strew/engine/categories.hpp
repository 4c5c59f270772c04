#pragma once

// multinomial.

#include "strew/core/index_result.hpp"
#include "strew/engine/lines.hpp"
#include "strew/random/weight_tree.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Draws `count` categories from a line of weights.
struct category_task {
  static constexpr line_traits traits{.is_random = true};

  /// How many of the weights must be above 0.
  STREW_INLINE isize needed() const { return replacement ? std::min<isize>(count, 1) : count; }

  /// The bytes of a line's tree, and of its marks for what has been drawn.
  STREW_INLINE isize node_bytes() const { return shape.nodes() * size_of<double>; }
  STREW_INLINE isize mark_bytes() const {
    return replacement ? 0 : (shape.nodes_on(0) + 3) / 4 * 8;
  }

  tree_shape shape;
  isize count;
  bool replacement;
};

template <class Weight>
struct weighs : kernel_key<line_slot<category_task>> {
  using for_rows = weighs;
  static constexpr bool is_replayed = true;
};

inline namespace STREW_BUILD {

STREW_COLD inline bool refuse_row(const char* op, isize row, isize drawable, isize needed) {
  return fail(error_kind::invalid_argument, op, "row {} has {} weights above 0, but needs {}",
              {row, drawable, needed});
}

} // namespace STREW_BUILD

/// The one parameter is the weights. The result's element type holds the numbers up to `greatest`.
struct draws_categories {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const draw_spec<K>& draws, integer count, bool replacement,
                  std::uint64_t greatest, const kernel_in<K, line_slot<category_task>>& kernel) {
    input<K>& weights = *draws.parameters[0].tensor;
    layout shape = weights.axes;
    if (shape.rank == 0) {
      return fail(error_kind::invalid_argument, call.op, "weights must have rank 1 or more");
    }
    const isize length = std::exchange(shape.shape[shape.rank - 1], count);
    if (count < 0 || (count > length && (!replacement || length == 0))) {
      return fail(error_kind::invalid_argument, call.op,
                  "cannot draw {} of {} categories {} replacement",
                  {count, length, replacement ? "with" : "without"});
    }
    // PyTorch then draws a number for each weight, in the order of their memory.
    const bool follows_memory = K::is_host && draws.own_state != nullptr && draws.rows == nullptr &&
                                (!replacement || count == 1) &&
                                dense_size(dense_like(weights.axes)) < 0 &&
                                distinct_size(weights.axes) == weights.axes.size();
    return check_limits(call.op, broadcast(layout(), shape), size_of<isize>) &&
           check_holds_indices(call.op, greatest, length) &&
           (draws.rows == nullptr ||
            check_rows(call.op, *draws.rows, "weights", weights.axes, 2)) &&
           (!follows_memory || check_replayable(call.op, "weights", weights.axes, false)) &&
           drive<Loops>(call, line_job<K, category_task>(shape, weights, call.out, shape.rank - 1,
                                                         {tree_shape(length), count, replacement},
                                                         kernel, &draws));
  }
};

} // namespace strew::inline STREW_RELEASE::detail
