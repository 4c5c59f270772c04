#pragma once

// The CPU's kernel for each key, on the active backend.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/cpu/kernels/sums.hpp"
#include "strew/cpu/kernels/torch_replay.hpp"
#include "strew/cpu/shard_batch.hpp"
#include "strew/plan/operand.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::size_t Size>
any_kernel choose_kernel(copies<Size> /*key*/) {
  return STREW_KERNEL(copy_block<Size>);
}

template <std::size_t Size>
any_kernel choose_kernel(copies_slowly<Size> /*key*/) {
  return copy_slowly<Size>;
}

template <class To, class From>
any_kernel choose_kernel(converts<To, From> /*key*/) {
  return STREW_KERNEL(convert_block<To, From>);
}

template <class To, class From>
any_kernel choose_kernel(checks_fit<To, From> /*key*/) {
  return STREW_KERNEL(count_fitting<To, From>);
}

template <class Position = isize>
any_kernel choose_kernel(lists_nonzero /*key*/) {
  return STREW_KERNEL(list_true<Position>);
}

template <std::size_t Size, masked_move Move>
any_kernel choose_kernel(moves_masked<Size, Move> /*key*/) {
  return STREW_KERNEL(move_masked<Size, Move>);
}

template <std::size_t Size, indexed_move Move>
any_kernel choose_kernel(moves_indexed<Size, Move> /*key*/) {
  return STREW_KERNEL(copy_indexed<Size, Move>);
}

template <class T, reduction Reduce>
any_kernel choose_kernel(reduces<T, Reduce> /*key*/) {
  return STREW_KERNEL(combine_indexed<typename reducer<T, Reduce>::number, T, Reduce>);
}

template <class T, reduction Reduce>
any_kernel choose_kernel(tallies<T, Reduce> /*key*/) {
  return +[] {
    using tally = typename reducer<T, Reduce>::tally;
    constexpr reduction step =
        Reduce == reduction::mean && !std::integral<T> ? reduction::add : Reduce;
    return tally_kernels{size_of<tally>, STREW_KERNEL(open_tallies<T, step>),
                         STREW_KERNEL(combine_indexed<tally, T, step>),
                         STREW_KERNEL(close_tallies<T, Reduce>)};
  };
}

template <class Index>
any_kernel choose_kernel(reads_indices<Index> /*key*/) {
  return STREW_KERNEL(read_positions<Index>);
}

template <class T>
any_kernel choose_kernel(sums<T> /*key*/) {
  return +[] {
    return sum_kernels{size_of<sum_of<T>>, STREW_KERNEL(accumulate_block<T>),
                       STREW_KERNEL(convert_block<T, sum_of<T>>)};
  };
}

template <class Real>
any_kernel choose_kernel(checks_range<Real> /*key*/) {
  return STREW_WIDE_KERNEL(all_between<Real>);
}

/// The loop calls the law itself.
template <distribution Law, class T>
any_kernel choose_kernel(checks_together<Law, T> /*key*/) {
  return {};
}

template <distribution Law, class T, class Real, bool Listed>
sample_kernel sampler() {
  if constexpr (flips_coin<Law>) {
    return STREW_WIDE_KERNEL(draw_bernoulli<Law, T, Real, Listed>);
  } else {
    return STREW_WIDE_KERNEL(draw_continuous<Law, T, Real, Listed>);
  }
}

template <distribution Law, class T, class Real>
any_kernel choose_kernel(samples<Law, T, Real> /*key*/) {
  return sampler<Law, T, Real, false>();
}

template <distribution Law, class T, class Real>
any_kernel choose_kernel(samples_shard<Law, T, Real> /*key*/) {
  return +[](const sample_batch& batch) {
    draw_shard(batch, given_count<Law>, size_of<T>, sampler<Law, T, Real, false>(),
               sampler<Law, T, Real, true>());
  };
}

template <class Weight>
any_kernel choose_kernel(draws_categories<Weight> /*key*/) {
  return +[] {
    return category_kernels{STREW_KERNEL(build_tree<Weight>), scalar::draw_categories<Weight>};
  };
}

template <class T>
any_kernel choose_kernel(permutes<T> /*key*/) {
  return STREW_KERNEL(draw_permutation<T>);
}

template <class Word = std::uint64_t>
any_kernel choose_kernel(fills_words /*key*/) {
  return STREW_KERNEL(fill_wide_words<Word>);
}

template <distribution Law, class T, class Real>
any_kernel choose_kernel(replays<samples<Law, T, Real>> /*key*/) {
  return STREW_KERNEL(replay_torch<Law, T, Real>);
}

template <class Weight>
any_kernel choose_kernel(replays<draws_categories<Weight>> /*key*/) {
  return +[] {
    return category_kernels{STREW_KERNEL(build_tree<Weight>), scalar::replay_categories<Weight>};
  };
}

template <class T>
any_kernel choose_kernel(replays<permutes<T>> /*key*/) {
  return scalar::replay_permutation<T>;
}

template <distribution Law>
any_kernel choose_kernel(replays_cuda<Law> /*key*/) {
  return STREW_KERNEL(replay_torch_cuda<Law>);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
