#pragma once

// argtopk.

#include "strew/core/index_result.hpp"
#include "strew/core/ranking.hpp"
#include "strew/engine/lines.hpp"

namespace strew::inline STREW_RELEASE::detail {

namespace no_adl {
enum class first_taken { greatest, least };
} // namespace no_adl

/// Lists the first `k` elements of a line, by `rule`.
struct top_k_task {
  static constexpr line_traits traits{};

  isize k;
  ranking rule;
};

template <std::size_t Size, ranked_as Kind>
struct ranks : kernel_key<line_slot<top_k_task>> {};

/// The result's element type holds the numbers up to `greatest`.
struct lists_top_k {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, integer k, integer axis, const ranking& order,
                  std::uint64_t greatest, const kernel_in<K, line_slot<top_k_task>>& kernel) {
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
           drive<Loops>(call, line_job<K, top_k_task>(shape, call.x, call.out, own_axis, {k, order},
                                                      kernel));
  }
};

} // namespace strew::inline STREW_RELEASE::detail
