#pragma once

#include "strew/loop/masked.hpp"
#include "strew/ops/forms.hpp"

namespace strew::detail::inline STREW_BUILD {

template <class T, masked_move Move>
mask_kernels mask_kernels_for() {
  return {Move, STREW_KERNEL(count_mask), STREW_KERNEL(visit_runs),
          STREW_KERNEL(move_masked<sizeof(T), Move>)};
}

} // namespace strew::detail::inline STREW_BUILD
