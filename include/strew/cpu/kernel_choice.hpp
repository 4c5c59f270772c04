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

inline any_kernel choose_kernel(copies_slowly /*key*/) { return copy_to_dense; }

template <std::size_t Size, masked_move Move>
any_kernel choose_kernel(moves_masked<Size, Move> /*key*/) {
  return STREW_KERNEL(move_masked<Size, Move>);
}

template <std::size_t Size, indexed_move Move>
any_kernel choose_kernel(moves_indexed<Size, Move> /*key*/) {
  return STREW_KERNEL(copy_indexed<Size, Move>);
}

template <class T>
any_kernel choose_kernel(adds_indexed<T> /*key*/) {
  if constexpr (is_summed_wider<T>) {
    return STREW_KERNEL(add_grouped<T>);
  } else {
    return STREW_KERNEL(add_indexed<T>);
  }
}

template <class Index>
any_kernel choose_kernel(reads_indices<Index> /*key*/) {
  return STREW_KERNEL(read_positions<Index>);
}

template <class T>
any_kernel choose_kernel(sums<T> /*key*/) {
  return +[] {
    return sum_kernels{size_of<sum_of<T>>, STREW_KERNEL(accumulate_block<T>),
                       STREW_KERNEL(convert_elements<T, sum_of<T>>)};
  };
}

template <class Real, class From>
any_kernel choose_kernel(converts<Real, From> /*key*/) {
  return STREW_KERNEL(convert_elements<Real, From>);
}

template <class Real>
any_kernel choose_kernel(checks_range<Real> /*key*/) {
  return STREW_KERNEL(all_between<Real>);
}

template <distribution Law, class T, class Real>
any_kernel choose_kernel(samples<Law, T, Real> /*key*/) {
  if constexpr (Law == distribution::bernoulli) {
    return STREW_KERNEL(draw_bernoulli<T, Real>);
  } else {
    return STREW_KERNEL(draw_continuous<Law, T>);
  }
}

template <distribution Law, class T, class Real>
any_kernel choose_kernel(replays<Law, T, Real> /*key*/) {
  return replay_torch<Law, T, Real>;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
