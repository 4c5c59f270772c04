// The kernels that draw the short runs of a shard.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <distribution... Law>
inline constexpr bool provide_shards = (provide_law<samples_scattered, Law>() && ...);

static_assert(provide_shards<
              distribution::bernoulli, distribution::dropout, distribution::exponential,
              distribution::log_normal, distribution::normal, distribution::randint,
              distribution::randint_between, distribution::truncated_normal, distribution::uniform,
              distribution::poisson, distribution::binomial, distribution::gamma>);

} // namespace strew::inline STREW_RELEASE::detail
