// The top k of each row, as a sampler or a router would find them.

#include <algorithm>
#include <vector>

#include "loops.hpp"

namespace hand {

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

} // namespace hand
