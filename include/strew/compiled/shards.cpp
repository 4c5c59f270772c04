// The kernels that draw the short runs of a shard.

#include "strew/compiled/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert([]<int... Law>(std::integer_sequence<int, Law...> /*all*/) {
  return (provide_law<samples_scattered, static_cast<distribution>(Law)>() && ...);
}(std::make_integer_sequence<int, static_cast<int>(distribution::end)>()));

} // namespace strew::inline STREW_RELEASE::detail
