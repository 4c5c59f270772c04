#pragma once

// The loop of index_fill.

#include "strew/cpu/kernels/indexed.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/listed_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class filling_loop : public listed_loop {
public:
  using listed_loop::listed_loop;

  static bool reads_in_order(const operand& /*expression*/, const operand& /*out*/) {
    return false;
  }
};

filling_loop loop_for(filling_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
