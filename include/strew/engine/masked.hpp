#pragma once

// The masked ops.

#include "strew/core/index_result.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline namespace STREW_BUILD {

/// The shape of `x` under a mask, or null. Only out of place may the mask make it grow.
template <class K>
const layout* masked_shape(const op_call<K>& call, const layout& mask, layout& grown) {
  const operand& x = call.x;
  if (call.is_in_place()) {
    return check_broadcast(call.op, "mask", mask, x.axes) ? &x.axes : nullptr;
  }
  return common_shape(call.op, "x", x.axes, "mask", mask, x.item_size, grown) ? &grown : nullptr;
}

} // namespace STREW_BUILD

template <class K, class Loops>
bool engine<K, Loops>::scatter_masked(op_call<K>& call, input<K>&& mask, input<K>&& value,
                                      value_count rule, typename K::masked kernel) {
  layout grown;
  const layout* shape = masked_shape(call, mask.axes, grown);
  return shape != nullptr && drive<Loops>(call, masked_job<K>{{shape, true, mask, value},
                                                              masked_move::expand,
                                                              *shape,
                                                              mask,
                                                              value,
                                                              kernel,
                                                              &value.axes,
                                                              rule});
}

template <class K, class Loops>
bool engine<K, Loops>::fill_masked(op_call<K>& call, input<K>&& mask, input<K>&& value,
                                   typename K::blend kernel) {
  layout grown;
  const layout* shape = masked_shape(call, mask.axes, grown);
  return shape != nullptr &&
         check_broadcast(call.op, "value", value.axes, *shape, surplus_axes::drop) &&
         drive<Loops>(call, blend_job<K>{{shape, true, mask, value}, mask, value, kernel});
}

template <class K, class Loops>
bool engine<K, Loops>::select_masked(op_call<K>& call, input<K>&& mask, typename K::masked kernel) {
  layout grown;
  const layout* shape = masked_shape(call, mask.axes, grown);
  return shape != nullptr && drive<Loops>(call, masked_job<K>{{nullptr, false, mask, call.x},
                                                              masked_move::compress,
                                                              *shape,
                                                              mask,
                                                              call.x,
                                                              kernel});
}

template <class K, class Loops>
bool engine<K, Loops>::list_nonzero(op_call<K>& call, std::uint64_t greatest,
                                    typename K::nonzero kernel) {
  return std::ranges::all_of(
             call.x.axes.extents(),
             [&](isize length) { return check_holds_indices(call.op, greatest, length); }) &&
         drive<Loops>(call, nonzero_job<K>{{nullptr, false, call.x}, call.x, kernel});
}

template <class K, class Loops>
isize engine<K, Loops>::count_nonzero(const char* op, input<K>&& x) {
  typed_operand<K> nothing{{nullptr, size_of<isize>, line_of(0)}, {}};
  op_call<K> call{op, x, nothing};
  nonzero_job<K> work{{&nothing.axes, false, x}, x, {}};
  return drive<Loops>(call, work) ? work.selected : 0;
}

} // namespace strew::inline STREW_RELEASE::detail
