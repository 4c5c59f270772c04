#pragma once

// The sum that undoes a broadcast, for a gradient.

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Sums a part of `x` down to `shape`, which broadcasts to that part.
template <class Loops>
bool engine<Loops>::sum_region(call& request, const char* name, const layout& shape,
                               narrowing choose, any_kernel kernel) {
  input& x = request.x;
  region part{x};
  if (has_failed() || !choose(part) ||
      !check_broadcast(request.op, name, shape, part.axes, surplus_axes::drop) || !evaluate(x)) {
    return false;
  }
  input terms{x.with(part.axes)};
  terms.data += part.origin * x.item_size;
  if (shape.size() != part.axes.size()) {
    return drive<Loops>(request, sum_job{{&shape, false, {&terms}}, terms, kernel});
  }
  region whole{x.with(dense(part.axes))};
  return drive<Loops>(request, copy_job{{&shape, false, {&terms}}, terms, whole});
}

} // namespace strew::inline STREW_RELEASE::detail
