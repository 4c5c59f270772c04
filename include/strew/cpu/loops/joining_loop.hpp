#pragma once

// The loop of the ops with several indices, or with windows.

#include "strew/cpu/kernels/indexed.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/index_join.hpp"
#include "strew/cpu/loops/indexed_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class joining_loop : public indexed_loop {
public:
  using gate = indexed_gate<true>;

  explicit joining_loop(const indexed_job<cpu_kernels>& work) : indexed_loop(work) {
    if (work.listed.joins()) {
      mover_.positions.map = &map_;
      mover_.positions.join = index_join::join;
      open_map_ = [](listed_loop& base) {
        auto& self = static_cast<joining_loop&>(base);
        return self.map_.open(self.work_);
      };
    }
  }

private:
  entry_map map_;
};

joining_loop loop_for(joining_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
