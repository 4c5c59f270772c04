#pragma once

// What holds for the whole process.

#include "strew/cpu/device.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// From now on, ops without a generator draw what `generator{value}` would, in all threads.
///
///     strew::seed(42);
template <detail::integer_like Seed>
void seed(Seed value) {
  detail::cpu::engine::seed_default_generator(generator(value));
}

/// From now on, ops without a generator draw what `state` would.
///
///     strew::seed(saved);
template <class Cpu = detail::cpu>
void seed(const generator& state) {
  Cpu::engine::seed_default_generator(state);
}

/// What the next op without a generator would draw from.
///
///     strew::generator saved = strew::default_state();
template <class Cpu = detail::cpu>
generator default_state() {
  return Cpu::engine::default_generator_state();
}

/// The CPU's kernels: "scalar", "avx2", "avx512" or "neon". The environment variable STREW_BACKEND
/// forces one.
///
///     std::cout << strew::active_backend();
inline std::string_view active_backend() { return detail::cpu::active_backend(); }

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
