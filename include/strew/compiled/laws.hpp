#pragma once

// What the parts that hold a distribution share.

#include "strew/compiled/library.hpp"
#include "strew/cpu/kernels/samplers.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// A coin's kernels of the kind `Key`, for every usual type and a probability read as `Chance`.
template <template <distribution, class...> class Key, distribution Law, class Chance>
constexpr bool provide_coin() {
  using types =
      std::conditional_t<Law == distribution::bernoulli, decltype(reals), decltype(floats)>;
  return types::for_each([]<class T> { return provide<Key<Law, T, Chance>>(); });
}

/// The same for any law, and each of its working types.
template <template <distribution, class...> class Key, distribution Law>
constexpr bool provide_law() {
  if constexpr (flips_coin<Law>) {
    return provide_coin<Key, Law, float>() && provide_coin<Key, Law, double>();
  } else if constexpr (Law == distribution::randint) {
    return words.for_each([]<class T> {
      using wide = std::conditional_t<(sizeof(T) < 4), std::uint32_t, std::uint64_t>;
      return provide<Key<Law, T, std::uint32_t>, Key<Law, T, wide>>();
    });
  } else if constexpr (delegates<Law>) {
    return words.for_each([]<class T> { return provide<Key<Law, T, std::uint32_t>>(); });
  } else if constexpr (draws_counts<Law>) {
    return (words + type_list<float, double>()).for_each([]<class T> {
      return provide<Key<Law, T, double>>();
    });
  } else {
    return floats.for_each([]<class T> { return provide<Key<Law, T, real_of<T>>>(); });
  }
}

} // namespace strew::inline STREW_RELEASE::detail
