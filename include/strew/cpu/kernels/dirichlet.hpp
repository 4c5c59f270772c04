#pragma once

// The kernels of dirichlet.

#include "strew/cpu/kernels/line_batch.hpp"
#include "strew/engine/dirichlet.hpp"

// strew::compiled has them for every type.
#ifndef STREW_COMPILED
#include "strew/cpu/kernels/samplers.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Lists with an entry for each concentration above 0.
template <class Real>
struct share_room {
  /// Rows are taken together until they have so many, so that retries fill vectors.
  static constexpr isize least_together = 512;

  static isize entries_for(isize length) {
    return (length + least_together + 2 * group_counters) / 2 * 2;
  }
  static isize bytes_for(isize length) { return entries_for(length) * 3 * (8 + size_of<Real>); }

  share_room(isize length, std::byte* memory)
      : places(reinterpret_cast<isize*>(memory)), waiting(places + entries_for(length)),
        positions(reinterpret_cast<std::uint64_t*>(waiting + entries_for(length))),
        concentrations(reinterpret_cast<Real*>(positions + entries_for(length))),
        values(concentrations + entries_for(length)), powers(values + entries_for(length)) {}

  isize* places; // in its row
  // For those that have no sample yet: the entry, and what it draws from.
  isize* waiting;
  std::uint64_t* positions;
  Real* concentrations;
  // The sample.
  Real* values;
  Real* powers;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#define STREW_KERNEL_FILE "strew/cpu/kernels/dirichlet.inl"
#include "strew/cpu/simd/for_all_backends.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
line_kernels<dirichlet_task> choose_kernel(draws_shares<T> /*key*/) {
  return {[](const dirichlet_task& /*task*/, const line_batch& all) {
            return line_needs{.check_cost = 256,
                              .write_cost = 128 * all.x.length,
                              .scratch = share_room<real_of<T>>::bytes_for(all.x.length)};
          },
          STREW_WIDE_KERNEL(draw_shares<T>), STREW_WIDE_KERNEL(check_concentrations<real_of<T>>),
          [](const char* op, const dirichlet_task& /*task*/, const line_batch& line) {
            return refuse_concentrations(op, line.first);
          }};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
