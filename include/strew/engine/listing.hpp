#pragma once

// The shapes of the indexed ops.

#include "strew/engine/index_rule.hpp"
#include "strew/engine/input.hpp"
#include "strew/plan/broadcast.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail {

struct index_slot {};

template <class Index>
struct reads_indices : kernel_key<index_slot, usual_type<Index>> {};

template <class K>
struct index_input {
  input<K>& tensor;
  kernel_in<K, index_slot> read;
  /// An element as the user wrote it, for a message.
  integer (*as_given)(const std::byte* element);
};

enum class index_form {
  slices,        // one index lists whole slices along `axis`
  filled_slices, // the same, for a value of rank 0
  along,         // one index has an entry for each element
  leading,       // indices that broadcast together address the leading axes
  windows,       // each row of the batch has the start of a window on `axis`
};

/// The indices of an op, as the user gave them.
template <class K>
struct indexing {
  std::span<const index_input<K>> indices;
  integer axis;
  index_mode mode;
  /// For windows: nothing broadcasts.
  bool is_exact = false;
};

inline namespace STREW_BUILD {

/// How an indexed op pairs elements of `x` with those of a listed tensor, the value or the result.
/// Its shape is that of `x`, with the axes of the list in place of the indexed ones: rows (2, 3) of
/// an `x` of shape (9, 8) are (2, 3, 8).
struct listing {
  listing(const layout& indexed, int indices, index_mode given)
      : x(indexed), index_count(indices), mode(given) {}

  /// Nothing is listed, or there is nothing to address: on an empty axis, every index is skipped.
  bool is_idle() const { return shape.size() == 0 || x.size() == 0; }

  /// Whether the indices alone tell where this axis of `shape` leads in `x`.
  bool is_list_axis(int a) const {
    return a >= axis && a < list_end && mode.reach != index_reach::window;
  }

  /// Whether an entry's position has to be worked out from several numbers.
  bool joins() const { return index_count > 1 || mode.reach == index_reach::circular; }

  index_rule rule(int k) const {
    const isize window = mode.has_windows() ? shape.shape[axis] : 1;
    return {mode, axis + k, x.rank == 0 ? 1 : x.shape[axis + k], window};
  }

  /// The bytes that index `k` moves by in `tensor`, which has the shape of `x`.
  isize scale(int k, const operand& tensor) const {
    return x.rank == 0 ? 0 : broadcast_stride(tensor.axes, axis + k, x.rank) * tensor.item_size;
  }

  /// Where each listed element lies in `tensor` if its indices are 0.
  layout unindexed(const layout& tensor) const {
    const int shift = mode.reach == index_reach::window ? 0 : index_count - (list_end - axis);
    layout axes;
    for (int a = 0; a < shape.rank; ++a) {
      axes.push(shape.shape[a],
                is_list_axis(a) ? 0 : broadcast_stride(tensor, a < axis ? a : a + shift, x.rank));
    }
    return axes;
  }

  /// The layout of an index, such that it broadcasts to `shape`.
  layout aligned(const layout& index_axes) const {
    layout axes = index_axes;
    for (int a = index_end; a < shape.rank; ++a) {
      axes.push(1, 0);
    }
    return axes;
  }

  /// For a circular window: each listed element's place in it.
  layout ramp() const {
    layout axes = broadcast(layout(), shape);
    axes.strides[axis] = 1;
    return axes;
  }

  const layout& x;
  /// There is one for each axis of `x` from `axis` on.
  int index_count;
  index_mode mode;
  int axis = 0;
  /// The list has the axes of `shape` from `axis` to before this one.
  int list_end = 0;
  /// The indices broadcast to the axes of `shape` before this one.
  int index_end = 0;
  layout shape;
};

/// Gives `listed` the shape of `x`, with `list` in place of the indexed axes.
[[nodiscard]] STREW_NOINLINE inline bool insert_list(const char* op, const layout& list,
                                                     isize item_size, listing& listed) {
  const layout& x = listed.x;
  const int after = listed.axis + listed.index_count;
  listed.index_end = listed.list_end = listed.axis + list.rank;
  if (!check_rank(op, listed.list_end + x.rank - after)) {
    return false;
  }
  const int shift = listed.list_end - after;
  listed.shape.rank = std::max(x.rank + shift, listed.list_end);
  for (int a = 0; a < listed.shape.rank; ++a) {
    const isize own = a < listed.axis ? a : a - shift;
    listed.shape.shape[a] =
        a >= listed.axis && a < listed.list_end ? list.shape[a - listed.axis] : x.shape[own];
    listed.shape.strides[a] = 0;
  }
  const bool is_no_larger = list.rank == 1 && x.rank > 0 && listed.index_count == 1 &&
                            list.shape[0] <= x.shape[listed.axis];
  return is_no_larger || check_limits(op, listed.shape, item_size);
}

[[nodiscard]] inline bool take_axis(const char* op, integer axis, int rank, listing& listed) {
  const bool exists = check_axis(op, axis, rank);
  listed.axis = exists ? wrapped_axis(axis, rank) : 0;
  return exists;
}

/// An `x` or an index of rank 0 counts as length 1.
[[nodiscard]] STREW_INLINE bool list_slices(const char* op, const layout& index, integer axis,
                                            bool reads, isize item_size, listing& listed) {
  if (!take_axis(op, axis, std::max(listed.x.rank, 1), listed)) {
    return false;
  }
  if (index.rank > 1 && !reads) {
    return fail(error_kind::invalid_argument, op,
                "index must have rank 0 or 1, but its shape is {}", {index.extents()});
  }
  return index.rank == 0 ? insert_list(op, line_of(1), item_size, listed)
                         : insert_list(op, index, item_size, listed);
}

/// Only a read may make the other axes of `x` grow.
[[nodiscard]] STREW_NOINLINE inline bool list_along(const char* op, const layout& index,
                                                    integer axis, bool reads, isize item_size,
                                                    listing& listed) {
  const layout& x = listed.x;
  if (!take_axis(op, axis, x.rank, listed)) {
    return false;
  }
  if (index.rank != x.rank) {
    return fail(error_kind::invalid_argument, op, "index {} must have the rank of x {}",
                {index.extents(), x.extents()});
  }
  listed.list_end = listed.axis + 1;
  listed.index_end = x.rank;
  for (int a = 0; a < x.rank; ++a) {
    const bool follows_index = a == listed.axis || (reads && x.shape[a] == 1);
    if (!follows_index && index.shape[a] != 1 && index.shape[a] != x.shape[a]) {
      return fail(error_kind::invalid_argument, op,
                  "index {} does not broadcast {} x {} on axis {}",
                  {index.extents(), reads ? "with" : "to", x.extents(), a});
    }
    listed.shape.push(follows_index ? index.shape[a] : x.shape[a], 0);
  }
  return check_limits(op, listed.shape, item_size);
}

/// The shape that indices of several shapes broadcast to.
template <class K>
[[nodiscard]] STREW_NOINLINE bool
join_shapes(const char* op, std::span<const index_input<K>> indices, layout& list) {
  list.rank = 0;
  for (const index_input<K>& index : indices) {
    for (std::size_t k = 0; index.tensor.is_column && k < indices.size(); ++k) {
      if (!orient_column(op, "index", index.tensor.axes, indices[k].tensor.axes)) {
        return false;
      }
    }
    if (!common_shape(op, "indices", layout(list), "index", index.tensor.axes, 1, list)) {
      return false;
    }
  }
  return true;
}

template <class K>
[[nodiscard]] STREW_NOINLINE bool list_leading(const char* op,
                                               std::span<const index_input<K>> indices,
                                               isize item_size, listing& listed) {
  if (listed.index_count > listed.x.rank) {
    return fail(error_kind::invalid_argument, op, "{} indices are too many for shape {}",
                {indices.size(), listed.x.extents()});
  }
  layout list = indices[0].tensor.axes;
  for (const index_input<K>& index : indices.subspan(1)) {
    if (!same_shape(list, index.tensor.axes)) {
      return join_shapes(op, indices, list) && insert_list(op, list, item_size, listed);
    }
  }
  return insert_list(op, list, item_size, listed);
}

STREW_COLD inline bool refuse_inexact(const char* op, const layout& x, int axis,
                                      const layout& value) {
  return fail(
      error_kind::invalid_argument, op,
      "value {} must have the shape of x {} on every axis but {}; add a missing axis with "
      "strew::unsqueeze, take one row of x with strew::slice, or broadcast with {.exact = false}",
      {value.extents(), x.extents(), axis});
}

/// ONNX's shapes for windows on this axis. A scalar has no axis to mistake for another.
[[nodiscard]] inline bool check_exact(const char* op, const layout& x, int axis,
                                      const layout& starts, const layout& value, bool is_scalar) {
  bool fits = value.rank == x.rank;
  for (int a = 0; fits && a < x.rank; ++a) {
    fits = a == axis || value.shape[a] == x.shape[a];
  }
  return (fits || is_scalar || refuse_inexact(op, x, axis, value)) &&
         ((starts.rank == 1 && starts.shape[0] == x.shape[0]) ||
          fail(error_kind::invalid_argument, op,
               "write_indices {} must have the shape ({}); to broadcast it, pass {.exact = false}",
               {starts.extents(), x.shape[0]}));
}

/// A window is as long as `value` is on that axis.
template <class K>
[[nodiscard]] STREW_NOINLINE bool list_windows(const char* op, const layout& starts, integer axis,
                                               const input<K>& given, bool is_exact,
                                               isize item_size, listing& listed) {
  const layout& value = given.axes;
  const layout& x = listed.x;
  if (!take_axis(op, axis, x.rank, listed)) {
    return false;
  }
  if (listed.axis == 0) {
    return fail(error_kind::invalid_argument, op, "axis {} of shape {} is the batch axis",
                {axis, x.extents()});
  }
  if (is_exact && !check_exact(op, x, listed.axis, starts, value, given.is_on_host)) {
    return false;
  }
  const int own_axis = listed.axis + value.rank - x.rank;
  const isize window = own_axis < 0 ? 1 : value.shape[own_axis];
  if (window > x.shape[listed.axis]) {
    return fail(error_kind::invalid_argument, op, "value {} is longer than axis {} of x {}",
                {value.extents(), listed.axis, x.extents()});
  }
  const bool fits = check_broadcast(op, "write_indices", starts, line_of(x.shape[0])) &&
                    insert_list(op, line_of(window), item_size, listed);
  listed.index_end = 1;
  return fits;
}

[[nodiscard]] inline bool check_fill_value(const char* op, const layout& value) {
  return value.rank == 0 || fail(error_kind::invalid_argument, op,
                                 "value must be a scalar or have rank 0, but its shape is {}; "
                                 "index_copy writes tensors",
                                 {value.extents()});
}

/// Checks the shapes of an indexed op, and completes `listed`. A read has no `value`.
template <index_form Form, class K>
[[nodiscard]] bool check_listing(const op_call<K>& call, const indexing<K>& where,
                                 std::type_identity_t<input<K>>* value, listing& listed) {
  const char* op = call.op;
  const layout& index = where.indices[0].tensor.axes;
  const isize item_size = call.out.item_size;
  const bool reads = value == nullptr;
  bool is_valid = false;
  if constexpr (Form == index_form::along) {
    is_valid = list_along(op, index, where.axis, reads, item_size, listed);
  } else if constexpr (Form == index_form::leading) {
    is_valid = list_leading(op, where.indices, item_size, listed);
  } else if constexpr (Form == index_form::windows) {
    is_valid = list_windows(op, index, where.axis, *value, where.is_exact, item_size, listed);
  } else {
    is_valid = (Form == index_form::slices || check_fill_value(op, value->axes)) &&
               list_slices(op, index, where.axis, reads, item_size, listed);
  }
  return is_valid && (reads || check_input(op, "value", *value, listed.shape, surplus_axes::drop));
}

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
