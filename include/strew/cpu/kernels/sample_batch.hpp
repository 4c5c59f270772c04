#pragma once

// What a loop hands to a kernel that draws samples.

#include "strew/cpu/kernel_types.hpp"
#include "strew/engine/sampling.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// One value of the working type for each element of a batch. If `step` is 0, all are equal, and
/// `data` holds 64 bytes of them.
struct parameter_span {
  STREW_INLINE parameter_span from(isize element) const { return {data + element * step, step}; }

  const std::byte* data;
  isize step;
};

/// The most elements that a batch with `scattered` positions has.
inline constexpr isize most_scattered = 128;

/// Contiguous elements to draw.
struct sample_batch {
  std::byte* out;
  isize count;
  stream_point start;
  /// As the law's `sample` takes them.
  const parameter_span* parameters;

  // For a generator that is sequential: its state, and the size of all that it draws in the call.
  void* own_state;
  isize total;

  /// For a shard: where each element of the call is in the global tensor.
  const layout* places;
  /// The number of the first element among those.
  isize first;
  /// If not null, each element's own position in the stream. All `most_scattered` can be read.
  const std::uint64_t* scattered;
};

struct joint_kernels {
  /// Returns how many elements have parameters that go together before the first that does not.
  /// Unless `made` is null, it gets an array for each prepared number, `step` bytes apart.
  isize (*prepare)(const parameter_span* given, isize count, std::byte* made, isize step);
  block_kernel copy; // of those numbers
};

using sampler_kernel = void (*)(const sample_batch&);

auto kernel_in_slot(cpu_kernels, sampler_slot) -> sampler_kernel;
auto kernel_in_slot(cpu_kernels, joint_slot) -> joint_kernels;
auto kernel_in_slot(cpu_kernels, range_slot)
    -> bool (*)(const std::byte* values, isize count, std::uint64_t least, std::uint64_t greatest);

/// The part of a shard's kernel that draws at any positions.
template <distribution Law, class T, class Real>
struct samples_scattered : kernel_key<sampler_slot, usual_type<T>> {};

inline namespace STREW_BUILD {

/// Up to `most` elements of a batch, from `first` on, to be drawn to `out` instead. A scattered
/// batch must be taken whole.
inline sample_batch part_of(const sample_batch& batch, isize first, isize most, void* out,
                            const parameter_span* parameters) {
  sample_batch part = batch;
  part.out = static_cast<std::byte*>(out);
  part.count = std::min(most, batch.count - first);
  part.start.position += static_cast<std::uint64_t>(first);
  part.parameters = parameters;
  return part;
}

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
