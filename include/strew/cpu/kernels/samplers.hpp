#pragma once

// The kernels that draw contiguous samples. The formulas are those of random/.

#include "strew/cpu/kernels/moves.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// One value of the working type for each element of a batch. If `step` is 0, all are equal, and
/// `data` holds a full vector of them.
struct parameter_span {
  STREW_INLINE parameter_span from(isize element) const { return {data + element * step, step}; }

  const std::byte* data;
  isize step;
};

/// Contiguous elements to draw.
struct sample_batch {
  std::byte* out;
  isize count;
  stream_point start;
  parameter_span parameters[max_parameters];
  // For a generator that is sequential: its state, and the size of the whole call.
  void* own_state;
  isize total;
  /// For a shard: where each element of the call is in the global tensor.
  const layout* places;
  /// The number of the first element in the call.
  isize first;
  /// If not null, each element's own position in the stream. All `most_listed` can be read.
  const std::uint64_t* listed;

  /// Up to `most` of the elements from `skipped` on, with the same parameters.
  STREW_INLINE sample_batch part(isize skipped, isize most, isize item_size) const {
    sample_batch rest = *this;
    rest.out += skipped * item_size;
    rest.count = std::min(most, count - skipped);
    rest.start.position += static_cast<std::uint64_t>(skipped);
    return rest;
  }
};

/// The most elements that a batch with `listed` positions has.
inline constexpr isize most_listed = 128;

/// The most elements whose rejections are tried again together.
inline constexpr isize most_retried = 1024;

using sample_kernel = void (*)(const sample_batch&);

using range_kernel = bool (*)(const std::byte* values, isize count, std::uint64_t least,
                              std::uint64_t greatest);

/// What a law prepares from the parameters of a batch, a part at a time.
template <distribution Law, class T, class Real>
struct prepared_parameters {
  static constexpr isize capacity = most_listed;

  /// Fills `spans` from element `first` on, and returns the part of the batch that they cover.
  STREW_NOINLINE sample_batch next(const sample_batch& batch, isize first) {
    bool varies = false;
    for (std::size_t p = 0; p < given_count<Law>; ++p) {
      varies = varies || batch.parameters[p].step != 0;
    }
    const isize most = rejects<Law> ? most_retried : isize_max;
    const sample_batch part = batch.part(first, varies ? capacity : most, size_of<T>);

    double given[given_count<Law>] = {};
    Real made[prepared_count<Law>];
    for (isize i = 0; i < (varies ? part.count : 1); ++i) {
      bool is_new = i == 0; // a parameter that is broadcast seldom is
      for (std::size_t p = 0; p < given_count<Law>; ++p) {
        const auto bits = load_element<std::uint64_t>(batch.parameters[p].from(first + i).data);
        is_new = is_new || bits != load_element<std::uint64_t>(given + p);
        store_element(given + p, bits);
      }
      if (is_new) {
        scalar::law<Law>::template prepare<T>(given, made);
      }
      for (std::size_t p = 0; p < prepared_count<Law>; ++p) {
        values[p][i] = made[p];
      }
    }
    for (std::size_t p = 0; p < prepared_count<Law>; ++p) {
      if (!varies) {
        std::fill_n(values[p], 64 / sizeof(Real), made[p]);
      }
      spans[p] = {reinterpret_cast<const std::byte*>(values[p]), varies ? size_of<Real> : 0};
    }
    return part;
  }

  parameter_span spans[prepared_count<Law>];
  alignas(64) Real values[prepared_count<Law>][capacity];
};

/// The part of a batch that one buffer of random words serves. Words are generated a few KiB at a
/// time and transformed in separate loops, each of which then fits in the registers.
template <isize PerGroup>
struct word_window {
  static constexpr isize max_groups = 8;
  static constexpr isize capacity = max_groups * PerGroup;

  /// Windows are aligned in the stream, so that none straddles the wrap of the position at 2^64.
  word_window(std::uint64_t position, isize wanted)
      : first_group(position / PerGroup), skip(static_cast<isize>(position % PerGroup)),
        count(std::min(wanted, capacity - static_cast<isize>(position % capacity))),
        groups((skip + count + PerGroup - 1) / PerGroup) {}

  std::uint64_t first_group;
  isize skip;
  isize count;
  isize groups;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

// The scalar backend has the formulas from laws.hpp.
namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::scalar {
#include "strew/cpu/kernels/sampler_parts.inl"
} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::scalar

// NOLINTBEGIN(readability-duplicate-include)
#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/random/formulas.inl"

#include "strew/cpu/kernels/sampler_parts.inl"
STREW_SIMD_END
#endif

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
#include "strew/random/formulas.inl"

#include "strew/cpu/kernels/sampler_parts.inl"
STREW_SIMD_END
#endif
// NOLINTEND(readability-duplicate-include)
