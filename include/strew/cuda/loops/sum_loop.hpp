#pragma once

// Sums terms down to a shape that broadcasts to them, as a tree. In each pass a thread adds up to
// 64 terms of one result: with 3 threads for it, thread 1 takes terms 1, 4, 7 and so on. The order
// depends on the shapes alone.

#include "strew/core/sum.hpp"
#include "strew/cuda/loops/blend_loop.hpp"
#include "strew/engine/gradients.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct sum_way {
  isize sum_size;
  void (*start)(const device_tensor& terms, const device_tensor& out, std::byte* partial_sums);
};

auto kernel_in_slot(gpu_kernels, sum_slot) -> sum_way;
auto kernel_in_slot(gpu_kernels, picking_slot) -> kernel_in<gpu_kernels, blend_slot>;

/// The threads for each result, in a pass over this many of its terms.
inline isize parts_for(isize terms) { return std::max<isize>((terms + 63) / 64, 1); }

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

template <class T>
void start_sum(const device_tensor& given, const device_tensor& out, std::byte* partial_sums) {
  const layout& shape = given.axes;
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
  const std::byte* input = given.data;
  for (bool is_first = true, is_last = result_count == 0; !is_last; is_first = false) {
    const isize parts = parts_for(terms.size());
    is_last = parts == 1;

    const isize item_size = is_first ? size_of<T> : size_of<sum_of<T>>;
    launch(result_count * parts,
           sum_kernel<T>{is_last ? out.data : partial_sums, input, terms.size(), parts, is_first,
                         parts_are_fast, divider(parts_are_fast ? parts : result_count),
                         element_map(results, item_size), element_map(terms, item_size)});
    input = std::exchange(partial_sums,
                          partial_sums + (is_last ? 0 : result_count * parts * size_of<sum_of<T>>));
    results = line_of(result_count);
    terms = line_of(parts);
    (parts_are_fast ? results : terms).strides[0] = parts_are_fast ? parts : result_count;
  }
}

template <class T>
  requires has_arithmetic<T>
auto choose_kernel(reading<void> /*from*/, sums<T> /*key*/) {
  return sum_way{size_of<sum_of<T>>, start_sum<T>};
}

class sum_loop : public loop {
public:
  explicit sum_loop(const sum_job<gpu_kernels>& work) : work_(work) {}

  void ask(device_scratch& scratch) {
    const isize results = work_.shape->size();
    isize partial = 0;
    for (isize terms = results == 0 ? 0 : work_.terms.axes.size() / results;
         (terms = parts_for(terms)) > 1;) {
      partial += terms;
    }
    partial_sums_ = scratch.ask(results * partial, work_.kernel.sum_size);
  }

  void write(const device_tensor& out) const {
    work_.kernel.start(work_.terms, out, partial_sums_.data());
  }

private:
  const sum_job<gpu_kernels>& work_;
  scratch_part partial_sums_;
};

sum_loop loop_for(sum_job<gpu_kernels>& work);

/// A GPU would have to be waited for to tell how many terms are listed, so it zeroes the others.
struct term_zeroer {
  static constexpr bool listed = false;

  template <class Loops>
  static bool run(op_call<gpu_kernels>& terms, input<gpu_kernels>&& mask, input<gpu_kernels>& zero,
                  kernel_in<gpu_kernels, picking_slot> kernel) {
    return fills_masked::run<Loops>(terms, std::move(mask), std::move(zero), kernel);
  }
};

term_zeroer term_picker(gpu_kernels device);

template <std::size_t Size>
auto choose_kernel(reading<void> /*from*/, picks_terms<Size> /*key*/) {
  return &start_blend<source<Size>>;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
