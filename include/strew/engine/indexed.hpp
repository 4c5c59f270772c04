#pragma once

// The indexed ops, once indexing.hpp has checked their shapes.

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

template <int Most>
indexed_job<Most> describe_indexed(const call& request, const indexing& how, indexed_move move,
                                   input& other, any_kernel kernel) {
  const bool gathers = move == indexed_move::gather;
  indexed_job<Most> work{{gathers ? &how.shape : &request.x.axes, !gathers, {&other}},
                         move,
                         how,
                         request.x.axes,
                         gathers ? other : request.out,
                         other,
                         kernel};
  for (std::size_t k = 0; k < how.indices.size(); ++k) {
    work.inputs[k + 1] = &how.indices[k].tensor;
  }
  return work;
}

[[nodiscard]] inline bool check_value(const call& request, const indexing& how,
                                      const input& value) {
  return check_broadcast(request.op, "value", value.axes, how.shape, surplus_axes::drop);
}

} // namespace STREW_BUILD

template <class Loops>
bool engine<Loops>::gather(call& request, const indexing& how, any_kernel kernel) {
  return drive<Loops>(request,
                      describe_indexed<1>(request, how, indexed_move::gather, request.x, kernel));
}

template <class Loops>
bool engine<Loops>::scatter(call& request, const indexing& how, input&& value, any_kernel kernel) {
  return check_value(request, how, value) &&
         drive<Loops>(request,
                      describe_indexed<1>(request, how, indexed_move::scatter, value, kernel));
}

template <class Loops>
bool engine<Loops>::tally(call& request, const indexing& how, input&& value, bool include_self,
                          any_kernel kernel) {
  return check_value(request, how, value) &&
         drive<Loops>(request, tally_job<1>{describe_indexed<1>(request, how, indexed_move::scatter,
                                                                value, kernel),
                                            include_self});
}

template <class Loops>
bool engine<Loops>::gather(call& request, const joint_indexing& how, any_kernel kernel) {
  return drive<Loops>(
      request, describe_indexed<max_rank>(request, how, indexed_move::gather, request.x, kernel));
}

template <class Loops>
bool engine<Loops>::scatter(call& request, const joint_indexing& how, input&& value,
                            any_kernel kernel) {
  return check_value(request, how, value) &&
         drive<Loops>(request, describe_indexed<max_rank>(request, how, indexed_move::scatter,
                                                          value, kernel));
}

template <class Loops>
bool engine<Loops>::tally(call& request, const joint_indexing& how, input&& value,
                          bool include_self, any_kernel kernel) {
  return check_value(request, how, value) &&
         drive<Loops>(request,
                      tally_job<max_rank>{describe_indexed<max_rank>(
                                              request, how, indexed_move::scatter, value, kernel),
                                          include_self});
}

} // namespace strew::inline STREW_RELEASE::detail
