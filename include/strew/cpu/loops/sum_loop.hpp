#pragma once

// Sums terms down to a shape that broadcasts to them: (4, 3) to (3) adds four rows. The terms are
// made dense first, so that the loops, and with them the order of the additions, depend on the
// shapes alone. That order is also why it runs on one thread.

#include "strew/cpu/kernels/sums.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/blend_loop.hpp"
#include "strew/cpu/loops/filling_loop.hpp"
#include "strew/cpu/loops/masked_loop.hpp"
#include "strew/cpu/loops/region_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class sum_loop : public loop {
public:
  explicit sum_loop(const sum_job<cpu_kernels>& work)
      : work_(work), kernels_(work.kernel), dense_terms_(work.terms.with(dense(work.terms.axes))) {}

  void ask(host_scratch& scratch) {
    if (!same_places(dense_terms_, work_.terms)) {
      copy_ = scratch.ask(dense_terms_.axes.size(), dense_terms_.item_size);
    }
    sums_ = scratch.ask(work_.shape->size(), kernels_.sum_size);
  }

  void write(const host_tensor& out) {
    const isize count = out.axes.size();
    if (count == 0) {
      return;
    }
    if (!copy_.is_empty()) {
      dense_terms_.data = copy_.data();
      // On this thread too, whose cache then holds the terms.
      erased_executor* pool = std::exchange(current_executor, nullptr);
      copy_elements(dense_terms_, work_.terms);
      current_executor = pool;
    }
    std::memset(sums_.data(), 0, static_cast<std::size_t>(count * kernels_.sum_size));
    const layout repeated_sums = broadcast(out.axes, dense_terms_.axes);
    const plan<2> nest(order::logical,
                       {{repeated_sums, kernels_.sum_size}, {dense_terms_.axes, out.item_size}});
    if (nest.size > 0) {
      for_each_block(nest, sums_.data(), dense_terms_.data, kernels_.accumulate);
    }
    kernels_.round({out.data, sums_.data(), {1, 0, 0}, {count, out.item_size, kernels_.sum_size}});
  }

private:
  const sum_job<cpu_kernels>& work_;
  const sum_kernels& kernels_;
  host_tensor dense_terms_;
  scratch_part copy_;
  scratch_part sums_;
};

sum_loop loop_for(sum_job<cpu_kernels>& work);

/// The host selects the listed terms, as it can count them at no cost.
struct term_selector {
  static constexpr bool listed = true;

  template <class Loops>
  static bool run(op_call<cpu_kernels>& terms, host_input&& mask, host_input& /*zero*/,
                  kernel_in<cpu_kernels, picking_slot> kernel) {
    return selects_masked::run<Loops>(terms, std::move(mask), kernel);
  }
};

term_selector term_picker(cpu_kernels device);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
