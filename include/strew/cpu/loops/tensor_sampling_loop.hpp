#pragma once

// A random op with tensors among its parameters. If the law prepares them and they are broadcast,
// that is done once for each distinct combination, into a table that is no larger than the result.

#include "strew/cpu/kernels/samplers.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/copy.hpp"
#include "strew/cpu/loops/parameter_reader.hpp"
#include "strew/cpu/loops/range_check.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class tensor_sampling_loop : public loop {
public:
  explicit tensor_sampling_loop(const sampling_job<cpu_kernels>& work) : work_(work) {}

  STREW_NOINLINE bool check_data(const char* op, host_scratch& scratch) {
    const joint_rule<cpu_kernels>* rule = work_.draws.joint;
    if (!check_tensors(op, work_.draws.rules, work_.draws.parameters)) {
      return false;
    }
    if (rule == nullptr) {
      return true;
    }
    const traps_off quiet;
    const layout shape = dense(combined_shape(work_.draws));
    const isize distinct = shape.size();
    const isize size = work_.shape->size();
    if (size >= 256 && distinct <= size / rule->prepared_count) {
      memory_ = scratch.ask(distinct * rule->prepared_count, rule->prepared_size);
      if (!scratch.allocate(op)) {
        return false;
      }
      table_ = {{{memory_.data(), rule->prepared_size, shape}, rule->for_tensors().copy},
                distinct * rule->prepared_size};
    }
    return parameter_reader(work_.draws, shape, nullptr).check_together(op, distinct, table());
  }

  bool takes_overlap(const operand& tensor, const operand& out) const {
    return table() != nullptr || is_read_in_place(work_.draws, tensor, out);
  }

  void write(const host_tensor& out) const {
    draw_batches<parameter_reader>(work_, out, work_.draws, out.axes, table());
  }

private:
  const prepared_table* table() const { return memory_.is_empty() ? nullptr : &table_; }

  const sampling_job<cpu_kernels>& work_;
  scratch_part memory_;
  prepared_table table_{};
};

tensor_sampling_loop loop_for(tensor_sampling_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
