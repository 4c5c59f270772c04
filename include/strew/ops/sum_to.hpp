#pragma once

#include <algorithm>
#include <memory>

#include "strew/kernels/sums.hpp"
#include "strew/ops/forms.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Sums run on one thread, so their terms are best gathered there too, in its cache.
struct single_thread {
  static std::size_t concurrency() { return 1; }
  static void run(std::size_t count, task_ref task) {
    while (count > 0) {
      task(--count);
    }
  }
};
inline constexpr single_thread calling_thread;

/// Undoes a broadcast for a gradient: sums `terms` down to `shape`, which broadcasts to it.
template <class T>
owning_tensor<T> sum_to(const char* op, operand terms, const layout& shape) {
  static_assert(number_type<T>,
                "strew: a gradient needs a numeric element type; for a 16-bit float of "
                "your own, specialise strew::element_traits");
  fresh<T> form = of_shape<T>(op, shape);
  const operand& out = form.open(shape);
  if (shape.size() == terms.axes.size()) {
    copy_elements(out.with(broadcast(out.axes, terms.axes)), terms);
  } else if constexpr (number_type<T>) {
    // Dense terms make the loops, and so the order of the additions, depend on the shapes alone.
    const executor_scope serial{calling_thread};
    const layout dense_terms = dense(terms.axes);
    fresh<T> copy = of_shape<T>(op, dense_terms);
    if (!same_elements(terms.with(dense_terms), terms)) {
      const operand& dense_copy = copy.open(dense_terms);
      copy_elements(dense_copy, terms);
      terms = dense_copy;
    }
    const auto sums = std::make_unique<sum_of<T>[]>(static_cast<std::size_t>(shape.size()));
    const plan loops(order::logical, broadcast(out.axes, dense_terms), size_of<sum_of<T>>,
                     dense_terms, size_of<T>);
    const block_kernel accumulate = STREW_KERNEL(accumulate_block<T>);
    loops.walk(detail::bytes_of(sums.get()), terms.data, 0, loops.size(),
               [&](const block& part) { accumulate(part); });
    std::transform(sums.get(), sums.get() + shape.size(), reinterpret_cast<T*>(out.data),
                   rounded_to<T, sum_of<T>>);
  }
  return form.result();
}

} // namespace strew::detail::inline STREW_BUILD
