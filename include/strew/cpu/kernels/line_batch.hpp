#pragma once

// What the loop over lines hands to a kernel, and asks of it.

#include "strew/core/function_ref.hpp"
#include "strew/cpu/kernel_types.hpp"
#include "strew/cpu/simd/backend.hpp"
#include "strew/engine/lines.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Lines of one tensor.
struct line_side {
  STREW_INLINE std::byte* line(isize number) const { return data + number * line_step; }

  std::byte* data;
  isize item_size;
  isize length;
  isize step;
  isize line_step;
};

/// Where a line of a random result draws.
struct line_stream {
  stream_point start;
  void* own_state; // of a generator that is sequential
};

struct line_batch {
  /// The row-major number of the first line, if the kernel has a `check`.
  isize first;
  isize count;
  line_side x;
  /// In a check, it has no data.
  line_side out;
  /// What the check leaves for the write, with one element for each line.
  line_side kept;
  /// This thread's own.
  std::byte* scratch;
  /// In a check, it is where the line will draw, unless another thread takes from the default
  /// generator meanwhile.
  function_ref<line_stream(isize number)> stream_of;
  /// As the kernel asked.
  bool is_contiguous;
  /// Copies elements of `x`, and converts those of a parameter.
  block_kernel read;
};

/// For each line, but for `scratch`. A cost is the bytes that a copy would move in the same time.
struct line_needs {
  isize check_cost = 0;
  isize write_cost = 0;
  isize kept = 0;
  isize scratch = 0;
  /// Whether the kernel must get the lines of `x` as contiguous memory.
  bool is_contiguous = false;
};

template <class Task>
struct line_kernels {
  /// It gets as many lines as lie evenly spaced, with no data.
  line_needs (*needs)(const Task&, const line_batch&);
  void (*write)(const Task&, const line_batch&);
  /// If there is one, it returns how many lines pass before the first that `refuse` must report.
  isize (*check)(const Task&, const line_batch&) = nullptr;
  bool (*refuse)(const char* op, const Task&, const line_batch&) = nullptr;
};

template <class Task>
line_kernels<Task> kernel_in_slot(cpu_kernels, line_slot<Task>);

} // namespace strew::inline STREW_RELEASE::detail
