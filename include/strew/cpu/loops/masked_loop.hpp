#pragma once

// masked_scatter and masked_select count their mask, and then move in logical order.

#include "strew/cpu/kernels/masked.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/masked_mover.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class masked_gate {
public:
  masked_gate(const masked_job<cpu_kernels>& work, const operand& /*out*/) : work_(work) {}

  bool accepts(const dense_sizes& sizes) {
    const isize values = sizes.inputs[1];
    size_ = sizes.out;
    if (work_.move != masked_move::expand || !is_small(size_, work_.source.item_size) ||
        sizes.inputs[0] != size_ || values < 0) {
      return false;
    }
    selected_ = STREW_KERNEL(count_mask)(work_.mask.data, size_);
    return is_enough(work_.rule, values, selected_);
  }

  void write(std::byte* out) const {
    const isize size = work_.source.item_size;
    work_.kernel({out, work_.source.data, work_.mask.data, {size_, size, size}, selected_, size});
  }

private:
  const masked_job<cpu_kernels>& work_;
  isize size_ = 0;
  isize selected_ = 0;
};

class masked_loop : public loop {
public:
  using gate = masked_gate;

  explicit masked_loop(masked_job<cpu_kernels>& work)
      : work_(work), mask_(work.mask, work.masked, true, work.source.item_size) {}

  bool check_data(const char* op, host_scratch& /*scratch*/) {
    return work_.accept_count(op, mask_.count(true));
  }

  /// The mask counts in logical order, which must be that of the memory.
  bool takes_copy(const op_call<cpu_kernels>& call) {
    return dense_size(call.out.axes) > 0 && result_.fits(call) &&
           result_.open(call, elements_per_cell(work_.mask.axes, work_.masked) * call.out.item_size,
                        work_.inputs());
  }

  STREW_NOINLINE void write(const host_tensor& out) {
    const host_tensor& source = work_.source;
    const bool expands = work_.move == masked_move::expand;
    masked_mover(work_.move, work_.kernel, mask_.cells(),
                 expands ? out : source.with(broadcast(source.axes, work_.masked)),
                 expands ? source : out, result_)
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
  result_writer result_;
};

masked_loop loop_for(masked_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
