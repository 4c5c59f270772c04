// The kernels that draw coins, integers, categories and permutations.

#include "strew/compiled/library.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(reals.for_each([]<class T> {
  return provide_law<distribution::bernoulli, T, float>() &&
         provide_law<distribution::bernoulli, T, double>() && provide<permutes<T>>();
}));

static_assert(floats.for_each([]<class T> {
  return provide_law<distribution::dropout, T, float>() &&
         provide_law<distribution::dropout, T, double>() && provide<draws_categories<T>>();
}));

static_assert(words.for_each([]<class T> {
  return provide_law<distribution::randint, T, std::uint32_t>() &&
         provide_law<distribution::randint, T,
                     std::conditional_t<(sizeof(T) < 4), std::uint32_t, std::uint64_t>>();
}));

static_assert(provide<fills_words>());

} // namespace strew::inline STREW_RELEASE::detail
