#pragma once

// The kernels that draw contiguous samples. The formulas are those of random/.

#include "strew/cpu/kernels/copies.hpp"
#include "strew/cpu/kernels/wide_words.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The most elements whose rejections are tried again together. Counts and beta reject often, and
/// have further buffers on the stack.
template <distribution Law>
inline constexpr isize most_retried = draws_counts<Law> || retries_with_four<Law> ? 512 : 2048;

/// The part of a batch that one buffer of random words serves. Words are generated a few KiB at a
/// time and transformed in separate loops, each of which then fits in the registers.
template <isize PerGroup, isize Groups = 8>
struct word_window {
  static constexpr isize max_groups = Groups;
  static constexpr isize capacity = max_groups * PerGroup;

  /// Windows are aligned in the stream, so that none straddles the wrap of the position at 2^64.
  word_window(std::uint64_t position, isize wanted)
      : first_group(position / PerGroup), skip(static_cast<isize>(position % PerGroup)),
        count(std::min(wanted, capacity - static_cast<isize>(position % capacity))),
        groups((skip + count + PerGroup - 1) / PerGroup) {}

  std::uint64_t first_group;
  isize skip;
  isize count;
  isize groups;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

// The backend of one lane has the formulas from laws.hpp.
namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane {
#include "strew/cpu/kernels/sampler_parts.inl"
} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane

// NOLINTBEGIN(readability-duplicate-include)
#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/random/formulas.inl"

#include "strew/cpu/kernels/sampler_parts.inl"
STREW_SIMD_END
#endif

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
#include "strew/random/formulas.inl"

#include "strew/cpu/kernels/sampler_parts.inl"
STREW_SIMD_END
#endif
// NOLINTEND(readability-duplicate-include)

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Real>
auto choose_kernel(checks_range<Real> /*key*/) {
  return STREW_WIDE_KERNEL(all_between<Real>);
}

template <distribution Law, class T>
joint_kernels choose_kernel(checks_together<Law, T> /*key*/) {
  return {STREW_WIDE_KERNEL(prepare_elements<Law, T>),
          choose_kernel(copies<sizeof(widened_type<T>)>())};
}

template <distribution Law, class T, class Real, bool Scattered>
sampler_kernel sampler() {
  if constexpr (flips_coin<Law>) {
    return STREW_WIDE_KERNEL(draw_bernoulli<Law, T, Real, Scattered>);
  } else if constexpr (draws_counts<Law>) {
    return STREW_WIDE_KERNEL(draw_counts<Law, T, Real, Scattered>);
  } else if constexpr (delegates<Law>) {
    return [](const sample_batch& batch) {
      sampler<one_lane::law<Law>::delegate, T, Real, Scattered>()(batch);
      if constexpr (sizeof(T) >= 4) {
        redraw_wide<Law, T>(batch,
                            sampler<one_lane::law<Law>::delegate, T, std::uint64_t, Scattered>());
      }
    };
  } else {
    return STREW_WIDE_KERNEL(draw_continuous<Law, T, Real, Scattered>);
  }
}

template <distribution Law, class T, class Real>
auto choose_kernel(samples<Law, T, Real> /*key*/) {
  return sampler<Law, T, Real, false>();
}

template <distribution Law, class T, class Real>
auto choose_kernel(samples_scattered<Law, T, Real> /*key*/) {
  return sampler<Law, T, Real, true>();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
