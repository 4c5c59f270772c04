#pragma once

// The kernels of categorical and softmax.

#include "strew/cpu/kernels/line_batch.hpp"
#include "strew/engine/tokens.hpp"

// strew::compiled has them for every type.
#ifndef STREW_COMPILED
#include "strew/core/scrambling.hpp"
#include "strew/cpu/kernels/key_lists.hpp"
#include "strew/cpu/kernels/samplers.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline constexpr isize logit_block = 256;

/// A row with no more logits than this is sorted to find a cut.
inline constexpr isize most_sorted = 96;

/// So many logits may stand in for their row, on the stack; or be a sample of a long one.
inline constexpr isize most_listed = 512;
inline constexpr isize longest_short_row = 16384;

/// How many logits a search lists of a row. A larger sample tells better where the cut lies.
constexpr isize list_room(isize length) {
  return length <= most_sorted ? 0 : std::max(length / 8, std::min(length, longest_short_row) / 3);
}

/// The scratch memory of a row.
template <class Real>
struct logit_room {
  /// Without memory, it only finds its `bytes`.
  logit_room(isize length, std::byte* memory) {
    const isize capacity[] = {list_room(length), list_room(list_room(length))};
    const auto take = [&]<class T>(T*& part, isize count) {
      part = memory != nullptr ? reinterpret_cast<T*>(memory + bytes) : nullptr;
      bytes += (count * size_of<T> + 7) / 8 * 8;
    };
    take(sums, length / logit_block + 1);
    take(maxima, length / logit_block + 1 + 64 / size_of<Real>);
    take(list_sums, capacity[0] / logit_block + 1);
    for (const int turn : {0, 1}) {
      take(list_maxima[turn], capacity[turn] / logit_block + 1);
      take(lists[turn], capacity[turn]);
    }
  }

  isize bytes = 0;
  // For each block of the row, and of the lists.
  std::uint64_t* sums;
  key_of<Real>* maxima;
  std::uint64_t* list_sums;
  key_of<Real>* list_maxima[2];
  /// A search for a cut fills them in turn.
  Real* lists[2];
};

/// A token that was drawn during the check.
struct early_token {
  /// It, or -1 if the line draws from elsewhere after all.
  isize from(const stream_point& now) const {
    return now.seed == start.seed && now.stream == start.stream && now.position == start.position
               ? token
               : -1;
  }

  stream_point start;
  isize token;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include "strew/random/token_weights.inl"
STREW_SIMD_END
#endif

#ifdef STREW_HAS_AVX512
STREW_WIDE_BEGIN
#include "strew/random/token_weights.inl" // NOLINT(readability-duplicate-include)
STREW_SIMD_END
#endif

#define STREW_KERNEL_FILE "strew/cpu/kernels/logit_row.inl"
#include "strew/cpu/simd/for_all_backends.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/cut_search.inl"
#include "strew/cpu/simd/for_all_backends.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/token_drawer.inl"
#include "strew/cpu/simd/for_all_backends.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/tokens.inl"
#include "strew/cpu/simd/for_all_backends.inl"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Real, class Task>
line_needs needs_of_logits(const Task& /*task*/, const line_batch& all) {
  const isize bytes = all.x.length * size_of<Real>;
  const isize full_cost = 4 * bytes + 1024;
  const bool is_long = all.x.length >= 4096;
  const bool draws_early = Task::traits.is_random && is_long;
  const isize kept =
      draws_early ? size_of<early_token> : (all.x.length / logit_block + 1) * size_of<Real>;
  return {.check_cost = draws_early ? full_cost : bytes,
          .write_cost = draws_early ? 0 : full_cost,
          .kept = is_long ? kept : 0,
          .scratch = logit_room<Real>(all.x.length, nullptr).bytes};
}

template <class Logit>
line_kernels<token_task> choose_kernel(draws_token<Logit> /*key*/) {
  return {needs_of_logits<real_of<Logit>>, STREW_WIDE_KERNEL(draw_tokens<Logit>),
          STREW_WIDE_KERNEL(check_rows_of<Logit, token_task>),
          STREW_WIDE_KERNEL(refuse_row_of<Logit, token_task>)};
}

template <class To, class Logit>
line_kernels<softmax_task> choose_kernel(normalises<To, Logit> /*key*/) {
  return {needs_of_logits<real_of<Logit>>, STREW_WIDE_KERNEL(normalise_rows<To, Logit>),
          STREW_WIDE_KERNEL(check_rows_of<Logit, softmax_task>),
          STREW_WIDE_KERNEL(refuse_row_of<Logit, softmax_task>)};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
