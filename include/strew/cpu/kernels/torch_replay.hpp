#pragma once

// What PyTorch's CPU ops make of their generator's words. The functions of <cmath> are builtins
// here, as that header is slow to compile.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/random/torch_generator.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline std::uint32_t next_word(torch_state& state) {
  constexpr int size = torch_state::size;
  if (state.next == size) {
    for (int i = 0; i < size; ++i) {
      const std::uint32_t joined =
          (state.words[i] & 0x80000000U) | (state.words[(i + 1) % size] & 0x7FFFFFFFU);
      state.words[i] = state.words[(i + 397) % size] ^ joined >> 1 ^ (joined & 1U) * 0x9908B0DFU;
    }
    state.next = 0;
  }
  std::uint32_t word = state.words[state.next++];
  word ^= word >> 11;
  word ^= word << 7 & 0x9D2C5680U;
  word ^= word << 15 & 0xEFC60000U;
  return word ^ word >> 18;
}

/// The standard values of one PyTorch call on `count` elements of type `T`, in order.
template <class T, class Real>
class torch_draws {
public:
  torch_draws(torch_call& progress, isize count)
      : state_(progress.state), block_(progress.normals), count_(count) {}

  /// In [0, 1), from the low 24 bits of one word or the low 53 of two.
  template <class Unit = Real>
  Unit unit() {
    constexpr std::uint64_t steps = std::uint64_t{1} << std::numeric_limits<Unit>::digits;
    std::uint64_t bits = next_word(state_);
    if constexpr (sizeof(Unit) == 8) {
      bits = bits << 32 | next_word(state_);
    }
    return static_cast<Unit>(bits % steps) / static_cast<Unit>(steps);
  }

  /// The method of `uniform_`: a value that rounds to the upper bound becomes the lower one.
  Real uniform(Real middle, Real half_length, Real least, Real greatest) {
    const Real value = ieee::fused<Real>(half_length, 2 * unit() - 1, middle);
    const bool wraps =
        widened(rounded_to<T>(value)) == widened(rounded_to<T>(middle + half_length));
    return wraps ? least : std::clamp(value, least, greatest);
  }

  /// The method of `log_normal_`, and of `normal_` below 16 elements: pairs, in double.
  double paired_normal() {
    state_.has_spare_normal = !state_.has_spare_normal;
    if (!state_.has_spare_normal) {
      return std::exchange(state_.spare_normal, 0);
    }
    const double angle = full_turn * unit<double>();
    const double radius = __builtin_sqrt(-2 * __builtin_log1p(-unit<double>()));
    state_.spare_normal = radius * __builtin_sin(angle);
    return radius * __builtin_cos(angle);
  }

  /// The method of `normal_`: blocks of 16. If the count is no multiple of 16, one more block
  /// replaces the last 16 elements. Float and double first draw, and drop, the ragged block's
  /// words.
  double normal(isize element) {
    if (count_ < block_size) {
      return paired_normal();
    }
    const isize last_block = count_ - block_size;
    if (element == last_block) {
      for (isize dropped = 0; !float16_type<T> && dropped < count_ % block_size; ++dropped) {
        unit();
      }
      next_block();
    } else if (element < last_block && element % block_size == 0) {
      next_block();
    }
    return block_[element < last_block ? element % block_size : element - last_block];
  }

private:
  static constexpr isize block_size = torch_call::block_size;
  static constexpr double full_turn = 0x1.921fb54442d18p+2;

  void next_block() {
    for (isize i = 0; i < block_size; ++i) {
      block_[i] = unit();
    }
    for (isize i = 0; i < block_size / 2; ++i) {
      const double radius = __builtin_sqrt(-2 * __builtin_log(1 - block_[i]));
      const double angle = full_turn * block_[i + block_size / 2];
      block_[i] = radius * __builtin_cos(angle);
      block_[i + block_size / 2] = radius * __builtin_sin(angle);
    }
  }

  torch_state& state_;
  double* block_;
  isize count_;
};

template <distribution Law, class T, class Real>
void replay_torch(const sample_batch& batch) {
  torch_draws<T, Real> draws(*static_cast<torch_call*>(batch.own_state), batch.total);
  for (isize i = 0; i < batch.count; ++i) {
    const auto given = [&](int number) {
      return load_element<Real>(batch.parameters[number].data + i * batch.parameters[number].step);
    };
    double value = 0;
    if constexpr (Law == distribution::bernoulli) {
      value = draws.unit() < given(0) ? 1 : 0;
    } else if constexpr (Law == distribution::uniform) {
      value = draws.uniform(given(0), given(1), given(2), given(3));
    } else if constexpr (Law == distribution::normal) {
      value = given(0) + given(1) * draws.normal(static_cast<isize>(batch.start.position) + i);
    } else {
      static_assert(Law == distribution::log_normal,
                    "strew: torch_generator lacks this distribution");
      value = __builtin_exp(given(0) + given(1) * draws.paired_normal());
    }
    store_element(batch.out + i * size_of<T>, rounded_to<T>(value));
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
