#pragma once

#include "strew/arguments/counts.hpp"
#include "strew/arguments/usage.hpp"
#include "strew/cpu/loops/permutation_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Form, class G>
auto randperm(Form&& call, G& gen) {
  using T = element_in<Form>;
  if constexpr (!std::same_as<device_in<Form>, cpu>) {
    static_assert(never<T>,
                  "strew: randperm runs on the CPU alone; draw there, and copy the result");
  } else if constexpr (real_type<T> && sizeof(T) <= 8) {
    draw_spec<cpu_kernels> draws{};
    detail::draw_with<cpu, permutes<canonical<T>>>(gen, draws, [&](auto kernel) {
      return cpu::engine(draws_permutation())(call, draws, counts_up_to<T>(), kernel);
    });
  } else {
    static_assert(never<T>, "strew: randperm writes integers or floats of up to 64 bits");
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Fills `x`, of rank 1, with 0 to n - 1 in an order as likely as any other.
///
///     strew::randperm_(order, gen);
template <detail::tensor_like X, detail::any_generator G = detail::no_generator_type>
auto randperm_(X&& x, G&& gen = detail::no_generator) {
  return detail::randperm(detail::in_place("randperm_", std::forward<X>(x)), gen);
}

/// Returns a new permutation of 0 to n - 1.
///
///     auto order = strew::randperm(samples, gen);
template <class T = std::int64_t, detail::integer_like N,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto randperm(N n, G&& gen = detail::no_generator) {
  return detail::randperm(detail::of_shape<T, detail::device_among<G>>("randperm", {n}), gen);
}

STREW_USAGE(randperm_, "(x[, gen]), where gen is a strew::generator")
STREW_USAGE(randperm, "<T>(n[, gen]), where gen is a strew::generator")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
