#pragma once

// Four nested loops over raw pointers, which check nothing.

#include "random_call.hpp"

#include <array>
#include <cstring>

namespace cliffs {

/// The loops over a shape, from the outermost, and each tensor's strides along them.
template <std::size_t N>
struct nest {
  /// With a `guide`, the loop of its least stride is the innermost. Without, they are row-major.
  nest(const ints& shape, const std::array<ints, N>& tensors, const ints& guide = {}) {
    std::vector<std::size_t> order;
    for (std::size_t a = 0; a < shape.size(); ++a) {
      if (shape[a] != 1) {
        order.push_back(a);
      }
    }
    if (!guide.empty()) {
      std::ranges::stable_sort(order, std::greater(),
                               [&](std::size_t a) { return std::abs(guide[a]); });
    }
    for (std::size_t k = 0, to = max_rank - order.size(); k < order.size(); ++k, ++to) {
      extents[to] = shape[order[k]];
      for (std::size_t m = 0; m < N; ++m) {
        strides[m][to] = tensors[m][order[k]];
      }
    }
  }

  std::array<std::int64_t, max_rank> extents{1, 1, 1, 1};
  std::array<std::array<std::int64_t, max_rank>, N> strides{};
};

/// Calls `body` with each tensor's offset. All is passed by value, so that it stays in registers.
template <std::size_t N, std::size_t... M>
[[gnu::noinline]] void run_nest(const nest<N> loops, auto body,
                                std::index_sequence<M...> /*tensors*/) {
  const auto& s = loops.strides;
  for (std::int64_t i = 0; i < loops.extents[0]; ++i) {
    for (std::int64_t j = 0; j < loops.extents[1]; ++j) {
      for (std::int64_t k = 0; k < loops.extents[2]; ++k) {
        for (std::int64_t l = 0; l < loops.extents[3]; ++l) {
          body((i * s[M][0] + j * s[M][1] + k * s[M][2] + l * s[M][3])...);
        }
      }
    }
  }
}

template <std::size_t N>
void run(const nest<N>& loops, auto body) {
  run_nest(loops, body, std::make_index_sequence<N>());
}

template <class T>
ints strides_in(const view<T>& tensor, const ints& shape) {
  return list_of(strew::broadcast_to(tensor, shape).strides());
}

/// `to[dst] = from[src]`, where `place(offsets...)` gives those two. If the first two tensors have
/// contiguous rows along which no other moves, each row is a memcpy.
template <class T, std::size_t N>
void assign(nest<N> loops, T* to, const T* from, auto place) {
  const std::size_t row_bytes = static_cast<std::size_t>(loops.extents[3]) * sizeof(T);
  bool by_rows = row_bytes >= 64;
  for (std::size_t m = 0; m < N; ++m) {
    by_rows = by_rows && loops.strides[m][3] == (m < 2 ? 1 : 0);
  }
  if (!by_rows) {
    run(loops, [=](auto... offsets) {
      const auto [dst, src] = place(offsets...);
      to[dst] = from[src];
    });
    return;
  }
  std::ranges::rotate(loops.extents, loops.extents.end() - 1);
  loops.extents[0] = 1;
  for (auto& strides : loops.strides) {
    std::ranges::rotate(strides, strides.end() - 1);
  }
  run(loops, [=](auto... offsets) {
    const auto [dst, src] = place(offsets...);
    std::memcpy(to + dst, from + src, row_bytes);
  });
}

/// Returns a function that copies between tensors of these layouts.
template <class T>
auto copier(const view<T>& to, const view<T>& from) {
  const ints shape = list_of(to.shape());
  return [loops = nest<2>(shape, {list_of(to.strides()), strides_in(from, shape)},
                          list_of(to.strides()))](T* dst, const T* src) {
    assign(loops, dst, src, [](auto d, auto s) { return std::pair(d, s); });
  };
}

} // namespace cliffs
