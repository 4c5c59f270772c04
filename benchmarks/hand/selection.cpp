// The top k of each row, as a sampler or a router would find them.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "loops.hpp"

namespace hand {
namespace {

/// Each score sinks through the sorted best so far.
template <int K>
void insert_across_rows(std::int64_t* __restrict out, const float* __restrict scores, size rows,
                        size length) {
  using reals [[gnu::vector_size(32)]] = float;
  using numbers [[gnu::vector_size(32)]] = std::int32_t;
  for (size r = 0; r < rows; r += 8, scores += 8 * length) {
    reals best[K];
    numbers places[K] = {};
    std::fill_n(best, K, reals{} - INFINITY);
    for (std::int32_t i = 0; i < length; ++i) {
      reals next;
      for (int lane = 0; lane < 8; ++lane) {
        next[lane] = scores[lane * length + i];
      }
      numbers place = numbers{} + i;
      for (int rank = 0; rank < K; ++rank) {
        const numbers swapped = (place ^ places[rank]) & (next > best[rank]);
        const reals lesser = next < best[rank] ? next : best[rank];
        best[rank] = next > best[rank] ? next : best[rank];
        next = lesser;
        places[rank] ^= swapped;
        place ^= swapped;
      }
    }
    for (int lane = 0; lane < 8; ++lane) {
      for (const numbers& found : places) {
        *out++ = found[lane];
      }
    }
  }
}

bool any_above(const float* scores, float least) {
  std::int32_t found = 0;
#pragma GCC unroll 8
  for (int i = 0; i < 64; ++i) {
    found |= scores[i] > least ? -1 : 0;
  }
  return found != 0;
}

} // namespace

void top_k_across_rows(std::int64_t* out, const float* scores, size rows, size length, size k) {
  (k == 2 ? insert_across_rows<2> : insert_across_rows<8>)(out, scores, rows, length);
}

void top_k(std::int64_t* __restrict out, const float* __restrict scores, size rows, size length,
           size k) {
  std::vector<std::pair<float, std::int32_t>> heap(static_cast<std::size_t>(k));
  const auto is_greater = [](const auto& a, const auto& b) { return a.first > b.first; };
  for (size r = 0; r < rows; ++r, scores += length) {
    for (std::int32_t i = 0; i < k; ++i) {
      heap[static_cast<std::size_t>(i)] = {scores[i], i};
    }
    std::ranges::make_heap(heap, is_greater);
    float least = heap.front().first;
    for (auto i = static_cast<std::int32_t>(k); i < length; ++i) {
      while (i % 64 == 0 && i + 64 < length && !any_above(scores + i, least)) {
        i += 64;
      }
      if (scores[i] > least) [[unlikely]] {
        std::ranges::pop_heap(heap, is_greater);
        heap.back() = {scores[i], i};
        std::ranges::push_heap(heap, is_greater);
        least = heap.front().first;
      }
    }
    std::ranges::sort_heap(heap, is_greater);
    for (const auto& kept : heap) {
      *out++ = kept.second;
    }
  }
}

void argmax_of_columns(std::int64_t* __restrict out, const float* __restrict scores, size rows,
                       size width) {
  std::vector<float> greatest(scores, scores + width);
  std::vector<std::int32_t> numbers(greatest.size());
  float* __restrict best = greatest.data();
  std::int32_t* __restrict places = numbers.data();
  for (std::int32_t r = 1; r < rows; ++r) {
    for (size c = 0; c < width; ++c) {
      const float next = scores[r * width + c];
      places[c] = next > best[c] ? r : places[c];
      best[c] = next > best[c] ? next : best[c];
    }
  }
  std::ranges::copy(numbers, out);
}

void sort_by_radix(std::int64_t* __restrict out, const float* __restrict scores, size length,
                   std::uint64_t* __restrict spare) {
  std::uint32_t places[3][2048] = {};
  for (size i = 0; i < length; ++i) {
    const auto bits = std::bit_cast<std::uint32_t>(scores[i]);
    const std::uint32_t key = bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFF;
    spare[i] = std::uint64_t{key} << 32 | static_cast<std::uint64_t>(i);
    ++places[0][key & 2047];
    ++places[1][key >> 11 & 2047];
    ++places[2][key >> 22];
  }
  for (auto& digit : places) {
    std::exclusive_scan(digit, digit + 2048, digit, 0U);
  }
  std::uint64_t* other = spare + length;
  for (size i = 0; i < length; ++i) {
    other[places[0][spare[i] >> 32 & 2047]++] = spare[i];
  }
  for (size i = 0; i < length; ++i) {
    spare[places[1][other[i] >> 43 & 2047]++] = other[i];
  }
  for (size i = 0; i < length; ++i) {
    out[places[2][spare[i] >> 54]++] = static_cast<std::uint32_t>(spare[i]);
  }
}

} // namespace hand
