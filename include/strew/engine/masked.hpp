#pragma once

// masked_fill, masked_scatter and masked_select.

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

namespace no_adl {
enum class value_count { at_least, exact };
} // namespace no_adl

/// How a mask pairs the elements that it selects with packed ones.
enum class masked_move {
  expand,   // the k-th selected element takes packed element k
  compress, // packed element k takes the k-th selected element
};

struct blend_slot {};
struct masked_slot {};

template <std::size_t Size>
struct blends : kernel_key<blend_slot, usual_size<Size>> {};

template <std::size_t Size, masked_move Move>
struct moves_masked : kernel_key<masked_slot, usual_size<Size>> {};

inline namespace STREW_BUILD {

/// Assigns `source`, broadcast, where `mask` is true.
template <class K>
struct blend_job : job<K, 2> {
  static constexpr job_traits traits{.converts_source = true};

  used_elements<K> used() const { return {*this->shape, &mask}; }

  input<K>& mask;
  input<K>& source;
  kernel_in<K, blend_slot> kernel;
};

STREW_ANYWHERE constexpr bool is_enough(value_count rule, isize values, isize selected) {
  return rule == value_count::exact ? values == selected : values >= selected;
}

[[nodiscard]] inline bool check_count(const char* op, value_count rule, const layout& mask,
                                      const layout& packed, isize selected) {
  return is_enough(rule, packed.size(), selected) ||
         fail(error_kind::invalid_argument, op, "mask {} selects {} elements, but value {} has {}",
              {mask.extents(), selected, packed.extents(), packed.size()});
}

/// Pairs the elements that `mask` selects of a tensor with the shape `masked` with packed ones.
/// `source` is for `expand` the packed side, and for `compress` the tensor.
template <class K>
struct masked_job : job<K, 2> {
  static constexpr job_traits traits{.converts_source = true, .reads_some = true};

  used_elements<K> used() const {
    return move == masked_move::expand ? used_elements<K>{source.axes, nullptr, this}
                                       : used_elements<K>{masked, &mask};
  }

  /// Takes the number of elements that the mask selects.
  [[nodiscard]] bool accept_count(const char* op, isize found) {
    selected = found;
    if (packed == nullptr) {
      result = line_of(found);
      this->shape = &result;
      return true;
    }
    const bool is_right = check_count(op, rule, mask.axes, *packed, found);
    if (is_right && move == masked_move::expand && rule == value_count::at_least &&
        found < packed->size() / 2) {
      keep_first(source.axes, found); // so that a surplus is neither checked nor moved aside
    }
    return is_right;
  }

  masked_move move;
  const layout& masked;
  input<K>& mask;
  input<K>& source;
  kernel_in<K, masked_slot> kernel;
  /// The shape of the packed side, if that is fixed. The result of `compress` then ends in zeros.
  const layout* packed = nullptr;
  value_count rule = value_count::at_least;
  isize selected = 0;
  layout result = {};
};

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

struct scatters_masked {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, input<K>&& mask, input<K>&& value, value_count rule,
                  kernel_in<K, masked_slot> kernel) {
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
};

struct fills_masked {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, input<K>&& mask, input<K>&& value,
                  kernel_in<K, blend_slot> kernel) {
    layout grown;
    const layout* shape = masked_shape(call, mask, grown);
    return shape != nullptr && check_input(call.op, "value", value, *shape, surplus_axes::drop) &&
           drive<Loops>(call, blend_job<K>{{shape, true, mask, value}, mask, value, kernel});
  }
};

struct selects_masked {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, input<K>&& mask, kernel_in<K, masked_slot> kernel) {
    layout grown;
    const layout* shape = masked_shape(call, mask, grown);
    return shape != nullptr && drive<Loops>(call, masked_job<K>{{nullptr, false, mask, call.x},
                                                                masked_move::compress,
                                                                *shape,
                                                                mask,
                                                                call.x,
                                                                kernel});
  }
};

} // namespace strew::inline STREW_RELEASE::detail
