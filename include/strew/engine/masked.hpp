#pragma once

// The masked ops.

#include "strew/core/index_result.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline namespace STREW_BUILD {

template <class K>
[[nodiscard]] STREW_NOINLINE bool grow_by_mask(const char* op, input<K>& x, input<K>& mask,
                                               layout& grown) {
  return (!mask.is_column || orient_column(op, "mask", mask.axes, x.axes)) &&
         (!x.is_column || orient_column(op, "x", x.axes, mask.axes)) &&
         common_shape(op, "x", x.axes, "mask", mask.axes, x.item_size, grown);
}

/// The shape of `x` under a mask, or null. Only out of place may the mask make it grow.
template <class K>
STREW_INLINE const layout* masked_shape(const op_call<K>& call, input<K>& mask, layout& grown) {
  if (call.is_in_place()) {
    return check_input(call.op, "mask", mask, call.x.axes) ? &call.x.axes : nullptr;
  }
  return grow_by_mask(call.op, call.x, mask, grown) ? &grown : nullptr;
}

/// Where a mask picks whole rows, a value with rows of another length would have them cut up.
[[nodiscard]] STREW_NOINLINE inline bool
check_whole_rows(const char* op, const layout& mask, const layout& shape, const layout& value) {
  const isize row = elements_per_cell(mask, shape);
  isize held = 1;
  for (int a = value.rank - 1; a >= 0 && held < row; --a) {
    held *= value.shape[a];
  }
  return held == row || row == 0 || value.size() == 0 ||
         fail(error_kind::invalid_argument, op,
              "mask {} picks whole rows of {} elements, but no last axes of value {} hold one row; "
              "permute value, or flatten it with strew::reshape(value, {-1})",
              {mask.extents(), row, value.extents()});
}

} // namespace STREW_BUILD

template <class K, class Loops>
bool engine<K, Loops>::scatter_masked(op_call<K>& call, input<K>&& mask, input<K>&& value,
                                      value_count rule, typename K::masked kernel) {
  layout grown;
  const layout* shape = masked_shape(call, mask, grown);
  return shape != nullptr &&
         (rule != value_count::exact || value.axes.rank < 2 ||
          check_whole_rows(call.op, mask.axes, *shape, value.axes)) &&
         drive<Loops>(call, masked_job<K>{{shape, true, mask, value},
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
  const layout* shape = masked_shape(call, mask, grown);
  return shape != nullptr && check_input(call.op, "value", value, *shape, surplus_axes::drop) &&
         drive<Loops>(call, blend_job<K>{{shape, true, mask, value}, mask, value, kernel});
}

template <class K, class Loops>
bool engine<K, Loops>::select_masked(op_call<K>& call, input<K>&& mask, typename K::masked kernel) {
  layout grown;
  const layout* shape = masked_shape(call, mask, grown);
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
