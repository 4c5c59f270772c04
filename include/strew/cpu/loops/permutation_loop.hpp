#pragma once

// randperm is one sequence of swaps.

#include "strew/cpu/kernels/permutation.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/call_streams.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class permutation_loop : public loop {
public:
  explicit permutation_loop(const permutation_job<cpu_kernels>& work)
      : draws_(work.draws), kernel_(work.kernel) {}

  void write(const host_tensor& out) const {
    const isize count = out.axes.size();
    kernel_({out.data, broadcast_stride(out.axes, 0, 1) * out.item_size, count,
             start_of_draws(draws_, count), draws_.own_state});
  }

private:
  const host_draws& draws_;
  kernel_in<cpu_kernels, permutation_slot> kernel_;
};

permutation_loop loop_for(permutation_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
