// Masks of bits.

#include "strew/compiled/library.hpp"

#include "strew/cpu/kernels/bits.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(
    provide<unpacks<false>, unpacks<true>, fills_by_bits<2>, fills_by_bits<4>, fills_by_bits<8>>());

static_assert(provide_entries<opens_bits>());

} // namespace strew::inline STREW_RELEASE::detail
