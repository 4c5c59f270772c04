#pragma once

// masked_scatter and masked_select count their mask, and then move in logical order.

#include "strew/cpu/loops/masked_mover.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class masked_loop : public loop {
public:
  explicit masked_loop(masked_job<cpu_kernels>& work)
      : work_(work), mask_(work.mask, work.masked, true, work.source.item_size) {}

  bool check_data(const char* op) { return work_.accept_count(op, mask_.count(true)); }

  STREW_NOINLINE void write(const host_tensor& out) {
    const host_tensor& source = work_.source;
    const bool expands = work_.move == masked_move::expand;
    masked_mover(work_.move, work_.kernel, mask_.cells(),
                 expands ? out : source.with(broadcast(source.axes, work_.masked)),
                 expands ? source : out)
        .run();
    // Only a fresh, dense result has a rest.
    if (const isize rest = expands ? 0 : out.axes.size() - work_.selected; rest > 0) {
      std::memset(out.data + work_.selected * out.item_size, 0,
                  static_cast<std::size_t>(rest * out.item_size));
    }
  }

private:
  masked_job<cpu_kernels>& work_;
  counted_mask mask_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
