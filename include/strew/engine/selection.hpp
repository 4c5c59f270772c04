#pragma once

// argtopk.

#include "strew/core/index_result.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class K, class Loops>
bool engine<K, Loops>::select_top(op_call<K>& call, integer k, integer axis, const ranking& order,
                                  std::uint64_t greatest, typename K::selection kernel) {
  layout shape = call.x.axes;
  if (shape.rank == 0) {
    return fail(error_kind::invalid_argument, call.op, "x must have rank 1 or more");
  }
  if (!check_axis(call.op, axis, shape.rank)) {
    return false;
  }
  const int own_axis = wrapped_axis(axis, shape.rank);
  const isize length = std::exchange(shape.shape[own_axis], k);
  if (k < 0 || k > length) {
    return fail(error_kind::invalid_argument, call.op, "k is {}, but axis {} has length {}",
                {k, axis, length});
  }
  return check_limits(call.op, broadcast(layout(), shape), size_of<isize>) &&
         check_holds_indices(call.op, greatest, length) &&
         drive<Loops>(
             call, selection_job<K>{{&shape, false, call.x}, call.x, own_axis, k, order, kernel});
}

} // namespace strew::inline STREW_RELEASE::detail
