#pragma once

// Sums terms down to a shape that broadcasts to them, as a tree. In each pass a thread adds up to
// 64 terms of one result: with 3 threads for it, thread 1 takes terms 1, 4, 7 and so on. The order
// depends on the shapes alone.

#include "strew/core/sum.hpp"
#include "strew/cuda/kernel_types.hpp"
#include "strew/cuda/kernels/piece.hpp"
#include "strew/cuda/queue.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The first pass reads `T`, and the last one writes it. Between them are partial sums.
template <class T>
struct sum_kernel {
  using Sum = sum_of<T>;

  STREW_ANYWHERE void operator()(isize thread) const {
    auto slow = static_cast<std::uint64_t>(thread);
    const std::uint64_t fast = by_fast.take_remainder(slow);
    const isize first = results.at(static_cast<isize>(parts_are_fast ? slow : fast)).of[0];
    Sum sum{};
    STREW_KEEP_LOOP
    for (auto term = static_cast<isize>(parts_are_fast ? fast : slow); term < count;
         term += parts) {
      const std::byte* at = src + (first + terms.at(term).of[0]);
      sum = plus(sum, is_first ? rounded_to<Sum>(load_as<T>(at)) : load_as<Sum>(at));
    }
    if (parts == 1) {
      chunk_of(rounded_to<T>(sum)).store(dst + thread * size_of<T>);
    } else {
      chunk_of(sum).store(dst + thread * size_of<Sum>);
    }
  }

  std::byte* dst;
  const std::byte* src;
  isize count; // terms of each result
  isize parts; // threads for each result
  bool is_first;
  bool parts_are_fast; // whether neighbouring threads share a result
  divider by_fast;
  offset_map<1> results;
  offset_map<1> terms;
};

/// `out` is fresh, so a failure part of the way harms nothing.
template <class T>
void start_sum(const sum_job<gpu_kernels>& work, const device_tensor& out) {
  constexpr isize per_thread = 64;
  const layout& shape = work.terms.axes;
  const layout repeated_sums = broadcast(out.axes, shape);
  layout results;
  layout terms;
  bool parts_are_fast = false;
  for (int a = 0; a < shape.rank; ++a) {
    if (shape.shape[a] != 1) {
      parts_are_fast = repeated_sums.strides[a] == 0;
      (parts_are_fast ? terms : results).push(shape.shape[a], shape.strides[a]);
    }
  }
  const isize result_count = out.axes.size();
  device_buffer input;
  for (bool is_first = true, is_last = result_count == 0; !is_last; is_first = false) {
    const isize parts = std::max<isize>((terms.size() + per_thread - 1) / per_thread, 1);
    is_last = parts == 1;
    device_buffer output;
    const isize item_size = is_first ? size_of<T> : size_of<sum_of<T>>;
    if (!output.allocate("gradient", is_last ? 0 : result_count * parts, size_of<sum_of<T>>) ||
        !launch(result_count * parts,
                sum_kernel<T>{is_last ? out.data : output.data(),
                              is_first ? work.terms.data : input.data(), terms.size(), parts,
                              is_first, parts_are_fast,
                              divider(parts_are_fast ? parts : result_count),
                              element_map(results, item_size), element_map(terms, item_size)})) {
      return;
    }
    input = std::move(output);
    results = line_of(result_count);
    terms = line_of(parts);
    (parts_are_fast ? results : terms).strides[0] = parts_are_fast ? parts : result_count;
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
