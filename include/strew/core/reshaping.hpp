#pragma once

#include "strew/core/layout.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Gives `to` the strides that list the elements of `from` in the same row-major order, if there
/// are any. Both have the same size, which is not 0.
[[nodiscard]] STREW_NOINLINE inline bool restride(const layout& from, layout& to) {
  int source = from.rank;
  isize left = 1; // elements that lie `stride` apart, and have no axis of `to` yet
  isize stride = 1;
  for (int a = to.rank - 1; a >= 0; --a) {
    while (left % to.shape[a] != 0) {
      if (--source; from.shape[source] == 1) {
        continue;
      }
      if (left > 1 && from.strides[source] - stride != (left - 1) * stride) {
        return false;
      }
      stride = left > 1 ? stride : from.strides[source];
      left *= from.shape[source];
    }
    to.strides[a] = stride;
    left /= to.shape[a];
    stride *= left > 1 ? to.shape[a] : 1;
  }
  return true;
}

/// Changes `axes` to `shape`, where one extent may be -1.
[[nodiscard]] STREW_NOINLINE inline bool reshape_axes(const char* op, layout& axes,
                                                      const axis_list& shape, isize item_size) {
  if (!check_length(op, "shape", shape)) {
    return false;
  }
  layout given;
  layout target;
  int inferred = -1;
  for (int a = 0; a < shape.size(); ++a) {
    if (!check_entry(op, "shape", shape, a)) {
      return false;
    }
    given.push(shape[a], 0);
    target.push(shape[a] == -1 ? 1 : shape[a].value, 0);
    if (shape[a] == -1 && std::exchange(inferred, a) >= 0) {
      return fail(error_kind::invalid_argument, op, "only one extent may be -1");
    }
  }
  if (!check_limits(op, target, item_size)) {
    return false;
  }
  if (inferred >= 0) {
    if (target.size() == 0) {
      return fail(error_kind::invalid_argument, op, "the -1 in shape {} could be any extent",
                  {given.extents()});
    }
    target.shape[inferred] = axes.size() / target.size();
  }
  if (target.size() != axes.size()) {
    return fail(error_kind::invalid_argument, op,
                "shape {} does not hold the {} elements of shape {}",
                {given.extents(), axes.size(), axes.extents()});
  }
  if (axes.size() != 0 && !restride(axes, target)) {
    return fail(error_kind::invalid_argument, op,
                "shape {} with strides {} cannot be viewed as {}; copy it first",
                {axes.extents(), std::span<const isize>(axes.strides, axes.extents().size()),
                 given.extents()});
  }
  axes = target;
  return true;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
