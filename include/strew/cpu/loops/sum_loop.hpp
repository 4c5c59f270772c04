#pragma once

// Sums terms down to a shape that broadcasts to them: (4, 3) to (3) adds four rows. The terms are
// made dense first, so that the loops, and with them the order of the additions, depend on the
// shapes alone. That order is also why it runs on one thread.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/loops/copy.hpp"
#include "strew/plan/overlap.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class sum_loop : public loop {
public:
  explicit sum_loop(const sum_job<cpu_kernels>& work)
      : work_(work), kernels_(work.kernel), dense_terms_(work.terms.with(dense(work.terms.axes))) {}

  bool reserve(const char* op) {
    if (!same_places(dense_terms_, work_.terms)) {
      if (!copy_.allocate(op, dense_terms_.axes.size(), dense_terms_.item_size)) {
        return false;
      }
      dense_terms_.data = copy_.data();
    }
    return sums_.allocate(op, work_.shape->size(), kernels_.sum_size);
  }

  void write(const host_tensor& out) {
    if (copy_.data() != nullptr) {
      // On this thread too, whose cache then holds the terms.
      erased_executor* pool = std::exchange(current_executor, nullptr);
      copy_elements(dense_terms_, work_.terms);
      current_executor = pool;
    }
    const isize count = out.axes.size();
    std::memset(sums_.data(), 0, static_cast<std::size_t>(count * kernels_.sum_size));
    const layout repeated_sums = broadcast(out.axes, dense_terms_.axes);
    const plan<2> nest(order::logical,
                       {{repeated_sums, kernels_.sum_size}, {dense_terms_.axes, out.item_size}});
    if (nest.size > 0) {
      for_each_block(nest, sums_.data(), dense_terms_.data, kernels_.accumulate);
    }
    if (count > 0) {
      kernels_.round(
          {out.data, sums_.data(), {1, 0, 0}, {count, out.item_size, kernels_.sum_size}});
    }
  }

private:
  const sum_job<cpu_kernels>& work_;
  const cpu_kernels::sum& kernels_;
  host_tensor dense_terms_;
  host_buffer copy_;
  host_buffer sums_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
