#pragma once

#include "strew/arguments/forms.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sends an op's result to `out`, which has the result's shape and any strides.
///
///     strew::index_fill(strew::into(out), logits, {0, 2}, -1, -INFINITY);
template <detail::tensor_like X>
auto into(X&& out) {
  auto whole = detail::in_place("into", std::forward<X>(out));
  whole.is_done = true; // after an error, the op that takes this does nothing
  return detail::into_target<decltype(whole.result())>{whole.result()};
}

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
