#pragma once

// What holds for the whole process.

#include "strew/cpu/device.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// From now on, ops without a generator draw what `generator{value}` would, in all threads.
///
///     strew::seed(42);
template <detail::integer_type Seed>
void seed(Seed value) {
  detail::cpu::engine::seed_default_generator(generator(value).seed());
}

/// The CPU's kernels: "scalar", "avx2", "avx512" or "neon". The environment variable STREW_BACKEND
/// forces one.
///
///     std::cout << strew::active_backend();
inline std::string_view active_backend() { return detail::cpu::active_backend(); }

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
