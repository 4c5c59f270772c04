// The kernels that replay PyTorch's generators.

#include "strew/compiled/library.hpp"
#include "strew/cpu/kernels/torch_replay.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <distribution Law, class T, class Real = real_of<T>>
using replays_law = replays<samples<Law, T, Real>>;

static_assert(reals.for_each([]<class T> {
  return provide<replays_law<distribution::bernoulli, T, float>,
                 replays_law<distribution::bernoulli, T, double>, replays<permutes<T>>>();
}));

static_assert(floats.for_each([]<class T> {
  return provide<replays_law<distribution::normal, T>, replays_law<distribution::log_normal, T>,
                 replays_law<distribution::uniform, T>, replays_law<distribution::exponential, T>,
                 replays<weighs<T>>>();
}));

static_assert(words.for_each([]<class T> {
  return provide<replays<weighs<T>>, replays_law<distribution::randint, T, std::uint32_t>,
                 replays_law<distribution::randint, T,
                             std::conditional_t<(sizeof(T) < 4), std::uint32_t, std::uint64_t>>>();
}));

static_assert(provide<replays_cuda<distribution::normal>, replays_cuda<distribution::uniform>>());

} // namespace strew::inline STREW_RELEASE::detail
