#pragma once

// dirichlet.

#include "strew/engine/lines.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Fills a line with shares of 1. Its `x` is the concentration.
struct dirichlet_task {
  static constexpr line_traits traits{.is_random = true};
};

template <class T>
struct draws_shares : kernel_key<line_slot<dirichlet_task>> {
  using for_rows = draws_shares;
};

inline namespace STREW_BUILD {

STREW_COLD inline bool refuse_concentrations(const char* op, isize row) {
  return fail(error_kind::invalid_argument, op, "row {} has no concentration above 0", {row});
}

} // namespace STREW_BUILD

/// The one parameter is the concentration. If that is a scalar, `scalar` is an input that holds it.
struct draws_dirichlet {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const draw_spec<K>& draws, input<K>&& scalar, shape_from from,
                  const kernel_in<K, line_slot<dirichlet_task>>& kernel) {
    const parameter<K>& given = draws.parameters[0];
    const parameter_rule& rule = draws.rules[0];
    input<K>& concentration = given.tensor != nullptr ? *given.tensor : scalar;
    const layout shape = from == shape_from::call ? call.x.axes : concentration.axes;
    if (shape.rank == 0) {
      return fail(error_kind::invalid_argument, call.op, "the result must have rank 1 or more");
    }
    line_job<K, dirichlet_task> work(shape, concentration, call.out, shape.rank - 1, task, kernel,
                                     &draws);
    work.x_shape = &shape;
    return (given.tensor != nullptr ? check_input(call.op, rule.name, concentration, shape)
                                    : check_scalar(call.op, rule, given)) &&
           check_limits(call.op, broadcast(layout(), shape), call.out.item_size) &&
           (draws.rows == nullptr || check_rows(call.op, *draws.rows, "a result", shape, 2)) &&
           drive<Loops>(call, work);
  }

  static constexpr dirichlet_task task{};
};

} // namespace strew::inline STREW_RELEASE::detail
