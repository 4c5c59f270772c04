#pragma once

// The shapes of the indexed ops.

#include "strew/engine/engine.hpp"
#include "strew/plan/broadcast.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// Gives `how` the shape of `x`, with `list` in place of the indexed axes.
[[nodiscard]] STREW_NOINLINE inline bool insert_list(const call& request, const layout& list,
                                                     indexing& how) {
  const layout& x = request.x.axes;
  const int after = how.axis + static_cast<int>(how.indices.size());
  how.index_end = how.list_end = how.axis + list.rank;
  if (!check_rank(request.op, how.list_end + x.rank - after)) {
    return false;
  }
  for (int a = 0; a < how.axis; ++a) {
    how.shape.push(x.shape[a], 0);
  }
  for (int a = 0; a < list.rank; ++a) {
    how.shape.push(list.shape[a], 0);
  }
  for (int a = after; a < x.rank; ++a) {
    how.shape.push(x.shape[a], 0);
  }
  const bool is_no_larger = list.rank == 1 && x.rank > 0 && list.shape[0] <= x.shape[how.axis];
  return is_no_larger || check_limits(request.op, how.shape, request.out.item_size);
}

/// Takes the indexed axis. An `x` of rank 0 counts as length 1.
[[nodiscard]] inline bool take_axis(const call& request, integer axis, indexing& how) {
  const int rank = std::max(request.x.axes.rank, 1);
  const bool exists = check_axis(request.op, axis, rank);
  how.axis = exists ? wrapped_axis(axis, rank) : 0;
  return exists;
}

} // namespace STREW_BUILD

/// One index, which lists whole slices. Rank 0 counts as length 1.
template <class Loops>
bool engine<Loops>::index_slices(const call& request, integer axis, bool reads, indexing& how) {
  const layout& index = how.indices[0].tensor.axes;
  if (!take_axis(request, axis, how)) {
    return false;
  }
  if (index.rank > 1 && !reads) {
    return fail(error_kind::invalid_argument, request.op,
                "index must have rank 0 or 1, but its shape is {}", {index.extents()});
  }
  return index.rank == 0 ? insert_list(request, line_of(1), how) : insert_list(request, index, how);
}

/// An index for each element. Only a read may make the other axes of `x` grow.
template <class Loops>
bool engine<Loops>::index_along(const call& request, integer axis, bool reads, indexing& how) {
  const layout& x = request.x.axes;
  const layout& index = how.indices[0].tensor.axes;
  if (!check_axis(request.op, axis, x.rank)) {
    return false;
  }
  if (index.rank != x.rank) {
    return fail(error_kind::invalid_argument, request.op, "index {} must have the rank of x {}",
                {index.extents(), x.extents()});
  }
  how.axis = wrapped_axis(axis, x.rank);
  how.list_end = how.axis + 1;
  how.index_end = x.rank;
  for (int a = 0; a < x.rank; ++a) {
    const bool follows_index = a == how.axis || (reads && x.shape[a] == 1);
    if (!follows_index && index.shape[a] != 1 && index.shape[a] != x.shape[a]) {
      return fail(error_kind::invalid_argument, request.op,
                  "index {} does not broadcast {} x {} on axis {}",
                  {index.extents(), reads ? "with" : "to", x.extents(), a});
    }
    how.shape.push(follows_index ? index.shape[a] : x.shape[a], 0);
  }
  return check_limits(request.op, how.shape, request.out.item_size);
}

/// Indices that broadcast together, for the leading axes.
template <class Loops>
bool engine<Loops>::index_leading(const call& request, indexing& how) {
  if (std::ssize(how.indices) > request.x.axes.rank) {
    return fail(error_kind::invalid_argument, request.op, "{} indices are too many for shape {}",
                {how.indices.size(), request.x.axes.extents()});
  }
  layout list;
  for (const index_input& index : how.indices) {
    if (!common_shape(request.op, "indices", layout(list), "index", index.tensor.axes, 1, list)) {
      return false;
    }
  }
  return insert_list(request, list, how) &&
         check_limits(request.op, how.shape, request.out.item_size);
}

/// One start for each row of the batch, of a window as long as `value` is on that axis.
template <class Loops>
bool engine<Loops>::index_windows(const call& request, integer axis, const layout& value,
                                  indexing& how) {
  const layout& x = request.x.axes;
  if (!check_axis(request.op, axis, x.rank)) {
    return false;
  }
  how.axis = wrapped_axis(axis, x.rank);
  if (how.axis == 0) {
    return fail(error_kind::invalid_argument, request.op, "axis {} of shape {} is the batch axis",
                {axis, x.extents()});
  }
  const int own_axis = how.axis + value.rank - x.rank;
  const isize window = own_axis < 0 ? 1 : value.shape[own_axis];
  if (window > x.shape[how.axis]) {
    return fail(error_kind::invalid_argument, request.op, "value {} is longer than axis {} of x {}",
                {value.extents(), how.axis, x.extents()});
  }
  const bool fits = check_broadcast(request.op, "write_indices", how.indices[0].tensor.axes,
                                    line_of(x.shape[0])) &&
                    insert_list(request, line_of(window), how);
  how.index_end = 1;
  return fits;
}

} // namespace strew::inline STREW_RELEASE::detail
