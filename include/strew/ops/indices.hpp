#pragma once

#include <initializer_list>

#include "strew/loop/indexed.hpp"
#include "strew/ops/forms.hpp"

namespace strew::detail::inline STREW_BUILD {

/// An entry of an index in braces. It takes any number, so that a wrong type gets a clear error.
struct listed_index {
  template <class I>
    requires real_type<I>
  constexpr listed_index(I from) {
    static_assert(integer_type<I>, "strew: an index must hold integers; convert it first");
    if constexpr (integer_type<I>) {
      value = from;
    }
  }

  integer value = 0;
};

using brace_list = std::initializer_list<listed_index>;

template <class I>
concept index_like = tensor_like<I> || std::is_arithmetic_v<std::remove_reference_t<I>>;

template <class I>
decltype(auto) as_indices(const char* op, I& index) {
  if constexpr (integer_type<I>) {
    return view_access::rank_zero(&index);
  } else if constexpr (requires {
                         requires integer_type<element_of<I>> ||
                                      std::same_as<element_of<I>, listed_index>;
                       }) {
    return detail::materialize(op, index);
  } else {
    static_assert(integer_type<I>, "strew: an index must hold integers; convert it first, or use a "
                                   "masked op for a tensor of bool");
    return tensor_view<const isize>();
  }
}

/// The result refers to `indices`, and may be used only while that lives.
template <class I>
index_list erase_indices(I&& indices) {
  using T = std::conditional_t<std::same_as<element_of<I>, listed_index>, integer, element_of<I>>;
  const auto view = strew::borrow(indices);
  return {{detail::bytes_of(view.data()), size_of<T>, nullptr, view_access::axes(view)},
          {STREW_KERNEL(read_positions<T>), STREW_KERNEL(all_are_positions),
           [](const std::byte* index) -> integer { return load_element<T>(index); }}};
}

/// The checked axis of an index op, and the shape of the slices that its index lists.
struct indexed_slices {
  indexed_slices(const call& form, const index_list& indices, integer given_axis) {
    const layout& x = form.x.axes;
    for (int a = 0; a < std::max(x.rank, 1); ++a) {
      shape.push(x.rank == 0 ? 1 : x.shape[a], 0); // rank 0 counts as one axis of length 1
    }
    axis = checked_axis(form.op, given_axis, shape.rank);
    indices.check_rank(form.op);
    length = std::exchange(shape.shape[axis], indices.size());
    if (length < indices.size()) {
      check_limits(form.op, shape, form.x.item_size);
    }
  }

  layout shape;
  int axis;
  isize length; // of that axis in x
};

/// All that index_fill, index_copy and index_add do before they differ. `write` gets the loop from
/// `value` to the result, and must call `form.copy_x()` once it has allocated what it needs.
inline void scatter_slices(call& form, index_list& indices, integer axis, operand& value,
                           function_ref<void(const indexed_loop&)> write) {
  const indexed_slices slices(form, indices, axis);
  check_broadcast(form.op, "value", value.axes, slices.shape, surplus_axes::drop);
  form.check_destination(form.x.axes);
  indices.check(form.op, slices.axis, slices.length);
  const operand& out = form.open(form.x.axes);
  indices.detach_from(out);
  const scratch value_copy = detach(value, out);
  write(indexed_loop(out, value, slices.shape, slices.axis));
}

inline void scatter_slices(call& form, index_list&& indices, integer axis, operand&& value,
                           indexed_kernel kernel) {
  detail::scatter_slices(form, indices, axis, value, [&](const indexed_loop& loop) {
    form.copy_x();
    loop.run(indices, indexed_side::dst, kernel);
  });
}

} // namespace strew::detail::inline STREW_BUILD
