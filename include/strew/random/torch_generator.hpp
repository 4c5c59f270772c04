#pragma once

#include "strew/random/generator.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail {

/// The state of MT19937 (Matsumoto and Nishimura, 1998), and what PyTorch keeps beside it. Unlike
/// a std::mt19937, it shows its words to vectors, and spares strew::compiled all of <random>.
struct torch_state {
  static constexpr int size = 624;

  static constexpr isize block_size = 16;

  STREW_INLINE bool operator==(const torch_state& other) const {
    return std::equal(words, words + size, other.words) && next == other.next &&
           has_spare_normal == other.has_spare_normal && spare_normal == other.spare_normal;
  }

  std::uint32_t words[size] = {};
  int next = size;
  bool has_spare_normal = false;
  double spare_normal = 0;         // Box-Muller's second value, kept across calls
  double normals[block_size] = {}; // kept only within a call
};

struct torch_cuda_state {
  STREW_INLINE bool operator==(const torch_cuda_state&) const = default;

  std::uint64_t seed;
  std::uint64_t calls;
};

} // namespace detail

/// Stands in for a generator, to replay what PyTorch 2.13 draws on the CPU, into contiguous
/// tensors, after `torch.manual_seed(seed)`. It is sequential, and 32 bits of the seed count.
///
///     strew::torch_generator gen{42};
///     auto noise = strew::normal<float>(0, 1, {4, 4}, gen); // torch.randn(4, 4)
class torch_generator {
public:
  template <detail::integer_like Seed>
  STREW_INLINE explicit torch_generator(Seed seed) {
    auto word = static_cast<std::uint32_t>(seed);
    for (std::uint32_t i = 0; i < detail::torch_state::size; ++i) {
      state_.words[i] = word;
      word = 1812433253U * (word ^ word >> 30) + i + 1;
    }
  }

  STREW_INLINE bool operator==(const torch_generator&) const = default;

private:
  friend struct detail::generator_access;
  detail::torch_state state_;
};

/// Stands in for a generator, to replay on the CPU the floats that `torch.rand` and `torch.randn`
/// draw on a GPU after `torch.manual_seed(seed)`. Past one element for each thread that a card can
/// hold at once, PyTorch's own numbers depend on the card.
///
///     strew::torch_cuda_generator gen{42};
///     auto latents = strew::normal<float>(0, 1, {1, 4, 64, 64}, gen);
class torch_cuda_generator {
public:
  template <detail::integer_like Seed>
  STREW_INLINE explicit torch_cuda_generator(Seed seed)
      : state_{static_cast<std::uint64_t>(seed), 0} {}

  STREW_INLINE bool operator==(const torch_cuda_generator&) const = default;

private:
  friend struct detail::generator_access;

  detail::torch_cuda_state state_;
};

} // namespace strew::inline STREW_RELEASE
