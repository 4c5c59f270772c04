#pragma once

#include "strew/cpu/kernels/sample_batch.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Of a batch that a law's `delegate` has drawn from 32-bit words, draws those elements again for
/// which one is too few. `draw` is its kernel for 64-bit words.
template <distribution Law, class T>
void redraw_wide(const sample_batch& batch, sampler_kernel draw) {
  constexpr isize most = most_scattered;
  constexpr std::size_t numbers = given_count<one_lane::law<Law>::delegate>;
  const parameter_span high_halves = batch.parameters[prepared_count<Law> - 1];
  for (isize done = 0; done < batch.count; done += most) {
    std::uint64_t wide[numbers][most];
    parameter_span spans[numbers];
    T drawn[most];
    const sample_batch part = part_of(batch, done, most, drawn, spans);
    constexpr std::uint32_t none[most] = {};
    const auto bytes = static_cast<std::size_t>(high_halves.step == 0 ? 4 : 4 * part.count);
    if (std::memcmp(high_halves.from(done).data, none, bytes) == 0) {
      continue;
    }
    bool is_wide[most];
    for (isize i = 0; i < part.count; ++i) {
      std::uint32_t made[prepared_count<Law>];
      for (std::size_t p = 0; p < prepared_count<Law>; ++p) {
        made[p] = load_element<std::uint32_t>(batch.parameters[p].from(done + i).data);
      }
      std::uint64_t own[numbers];
      is_wide[i] = one_lane::law<Law>::widen(made, own);
      for (std::size_t p = 0; p < numbers; ++p) {
        wide[p][i] = own[p];
      }
    }
    for (std::size_t p = 0; p < numbers; ++p) {
      spans[p] = {reinterpret_cast<const std::byte*>(wide[p]), 8};
    }
    draw(part);
    for (isize i = 0; i < part.count; ++i) {
      if (is_wide[i]) {
        store_element(batch.out + (done + i) * size_of<T>, drawn[i]);
      }
    }
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
