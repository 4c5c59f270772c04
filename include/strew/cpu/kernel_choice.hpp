#pragma once

// The CPU's kernel for each key, on the active backend.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/cpu/kernels/selection.hpp"
#include "strew/cpu/kernels/sums.hpp"
#include "strew/cpu/kernels/torch_replay.hpp"
#include "strew/cpu/kernels/wide_integers.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::size_t Size>
cpu_kernels::copy choose_kernel(copies<Size> /*key*/) {
  return STREW_KERNEL(copy_block<Size>);
}

template <std::size_t Size>
cpu_kernels::copy choose_kernel(copies_slowly<Size> /*key*/) {
  return copy_slowly<Size>;
}

template <class To, class From>
cpu_kernels::copy choose_kernel(converts<To, From> /*key*/) {
  return STREW_KERNEL(convert_block<To, From>);
}

template <class To, class From>
cpu_kernels::fit choose_kernel(finds_misfit<To, From> /*key*/) {
  return STREW_KERNEL(count_fitting<To, From>);
}

template <std::size_t Size>
cpu_kernels::blend choose_kernel(blends<Size> /*key*/) {
  return STREW_WIDE_KERNEL(blend<Size>);
}

template <std::size_t Size, masked_move Move>
cpu_kernels::masked choose_kernel(moves_masked<Size, Move> /*key*/) {
  return STREW_KERNEL(move_masked<Size, Move>);
}

template <class Position = isize>
cpu_kernels::nonzero choose_kernel(lists_nonzero /*key*/) {
  return STREW_KERNEL(list_true<Position>);
}

template <class Index>
cpu_kernels::index choose_kernel(reads_indices<Index> /*key*/) {
  return STREW_KERNEL(read_positions<Index>);
}

template <std::size_t Size, indexed_move Move>
cpu_kernels::indexed choose_kernel(moves_indexed<Size, Move> /*key*/) {
  return STREW_KERNEL(copy_indexed<Size, Move>);
}

template <class T, reduction Reduce>
cpu_kernels::indexed choose_kernel(reduces<T, Reduce> /*key*/) {
  return STREW_KERNEL(combine_indexed<typename reducer<T, Reduce>::number, T, Reduce>);
}

template <class T, reduction Reduce>
cpu_kernels::tally choose_kernel(tallies<T, Reduce> /*key*/) {
  using tally = typename reducer<T, Reduce>::tally;
  constexpr reduction step =
      Reduce == reduction::mean && !std::integral<T> ? reduction::add : Reduce;
  return {size_of<tally>, STREW_KERNEL(open_tallies<T, step>),
          STREW_KERNEL(combine_indexed<tally, T, step>), STREW_KERNEL(close_tallies<T, Reduce>)};
}

template <class T>
cpu_kernels::sum choose_kernel(sums<T> /*key*/) {
  return {size_of<sum_of<T>>, STREW_KERNEL(accumulate_block<T>),
          STREW_KERNEL(convert_block<T, sum_of<T>>)};
}

template <std::size_t Size, ranked_as Kind>
cpu_kernels::selection choose_kernel(selects<Size, Kind> /*key*/) {
  return STREW_KERNEL(select_line<Size, Kind>);
}

template <class Real>
cpu_kernels::range choose_kernel(checks_range<Real> /*key*/) {
  return STREW_WIDE_KERNEL(all_between<Real>);
}

template <distribution Law, class T>
cpu_kernels::joint choose_kernel(checks_together<Law, T> /*key*/) {
  return {STREW_KERNEL(prepare_elements<Law, T>), choose_kernel(copies<sizeof(widened_type<T>)>())};
}

template <distribution Law, class T, class Real, bool Scattered>
cpu_kernels::sampler sampler() {
  if constexpr (flips_coin<Law>) {
    return STREW_WIDE_KERNEL(draw_bernoulli<Law, T, Real, Scattered>);
  } else if constexpr (draws_counts<Law>) {
    return STREW_WIDE_KERNEL(draw_counts<Law, T, Real, Scattered>);
  } else if constexpr (Law == distribution::randint_between) {
    return [](const sample_batch& batch) {
      sampler<distribution::randint, T, Real, Scattered>()(batch);
      if constexpr (sizeof(T) >= 4) {
        redraw_wide<Law, T>(batch, sampler<distribution::randint, T, std::uint64_t, Scattered>());
      }
    };
  } else {
    return STREW_WIDE_KERNEL(draw_continuous<Law, T, Real, Scattered>);
  }
}

template <distribution Law, class T, class Real>
cpu_kernels::sampler choose_kernel(samples<Law, T, Real> /*key*/) {
  return sampler<Law, T, Real, false>();
}

template <distribution Law, class T, class Real>
cpu_kernels::sampler choose_kernel(samples_scattered<Law, T, Real> /*key*/) {
  return sampler<Law, T, Real, true>();
}

template <class Weight>
cpu_kernels::categories choose_kernel(draws_categories<Weight> /*key*/) {
  return {STREW_KERNEL(build_tree<Weight>), STREW_KERNEL(draw_categories<Weight>)};
}

template <class T>
cpu_kernels::permutation choose_kernel(permutes<T> /*key*/) {
  return STREW_KERNEL(draw_permutation<T>);
}

template <class Word = std::uint64_t>
cpu_kernels::words choose_kernel(fills_words /*key*/) {
  return STREW_KERNEL(fill_wide_words<Word>);
}

template <distribution Law, class T, class Real>
cpu_kernels::sampler choose_kernel(replays<samples<Law, T, Real>> /*key*/) {
  return STREW_KERNEL(replay_torch<Law, T, Real>);
}

template <class Weight>
cpu_kernels::categories choose_kernel(replays<draws_categories<Weight>> /*key*/) {
  return {STREW_KERNEL(build_tree<Weight>), scalar::replay_categories<Weight>};
}

template <class T>
cpu_kernels::permutation choose_kernel(replays<permutes<T>> /*key*/) {
  return scalar::replay_permutation<T>;
}

template <distribution Law>
cpu_kernels::sampler choose_kernel(replays_cuda<Law> /*key*/) {
  return STREW_KERNEL(replay_torch_cuda<Law>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
