#pragma once

// What holds for the whole process.

#include "strew/arguments/generators.hpp"
#include "strew/cpu/device.hpp"

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// From now on, ops without a generator draw what `state` would, in all threads.
///
///     strew::seed(saved);
inline void seed(const generator& state) {
  detail::seed_process_stream({state.seed(), state.stream(), state.position()});
}

/// The same for `generator{value}`.
///
///     strew::seed(42);
template <detail::integer_like Seed>
void seed(Seed value) {
  seed(generator(value));
}

/// What the next op without a generator would draw from.
///
///     strew::generator saved = strew::default_state();
[[nodiscard]] inline generator default_state() {
  const detail::stream_point now = detail::take_default_positions(0);
  generator state{now.seed, now.stream};
  state.discard(now.position);
  return state;
}

/// The CPU's kernels: "scalar", "avx2", "avx512" or "neon". The environment variable STREW_BACKEND
/// forces one.
///
///     std::cout << strew::active_backend();
[[nodiscard]] inline std::string_view active_backend() { return detail::cpu::active_backend(); }

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
