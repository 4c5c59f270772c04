#pragma once

// The CPU's kernel for each key, on the active backend.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/cpu/kernels/sums.hpp"
#include "strew/cpu/kernels/torch_replay.hpp"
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
  return STREW_KERNEL(combine_indexed<T, T, Reduce>);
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

template <distribution Law, class T, class Real>
any_kernel choose_kernel(samples<Law, T, Real> /*key*/) {
  if constexpr (Law == distribution::bernoulli) {
    return STREW_WIDE_KERNEL(draw_bernoulli<T, Real>);
  } else {
    return STREW_WIDE_KERNEL(draw_continuous<Law, T>);
  }
}

template <distribution Law, class T, class Real>
any_kernel choose_kernel(replays<Law, T, Real> /*key*/) {
  return replay_torch<Law, T, Real>;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
