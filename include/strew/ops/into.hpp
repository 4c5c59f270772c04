#pragma once

#include "strew/arguments/forms.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sends an op's result to `out`, which has the result's shape and any strides.
///
///     strew::index_fill(strew::into(out), logits, {0, 2}, -1, -INFINITY);
template <detail::tensor_like X>
[[nodiscard]] auto into(X&& out) {
  using T = detail::element_of<X>;
  using view = typename detail::device_of<X>::template view<T>;
  if constexpr (std::same_as<std::remove_cvref_t<X>, view>) {
    detail::check_writable("into", out);
    return detail::into_target<view>{out};
  } else {
    // After an error, the op that takes this does nothing.
    const auto whole = detail::as_destination<X>("into", out);
    return detail::into_target<view>{
        detail::view_access::make<view>(reinterpret_cast<T*>(whole.data), whole.axes)};
  }
}

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
