#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <random>
#include <utility>

#include "strew/random/draw.hpp"

namespace strew {
namespace detail {

struct torch_state {
  bool operator==(const torch_state&) const = default;

  std::mt19937 engine;
  std::optional<double> spare_normal; // Box-Muller's second value, kept across calls
};

struct torch_access;

} // namespace detail

/// Stands in for a generator, to replay what PyTorch 2.13 draws on the CPU, into contiguous
/// tensors, after `torch.manual_seed(seed)`. It is sequential, and 32 bits of the seed count.
///
///     strew::torch_generator gen{42};
///     auto noise = strew::normal<float>(0, 1, {4, 4}, gen); // torch.randn(4, 4)
class torch_generator {
public:
  template <detail::integer_type Seed>
  STREW_INLINE explicit torch_generator(Seed seed)
      : state_{std::mt19937(static_cast<std::uint32_t>(seed)), {}} {}

  STREW_INLINE bool operator==(const torch_generator&) const = default;

private:
  friend struct detail::torch_access;
  detail::torch_state state_;
};

namespace detail {

struct torch_access {
  STREW_INLINE static torch_state& state(torch_generator& gen) { return gen.state_; }
};

inline namespace STREW_BUILD {

/// The standard values of one PyTorch call on `count` elements of type `T`, in order.
template <class T, class Real>
class torch_draws {
public:
  torch_draws(torch_state& state, isize count) : state_(state), count_(count) {}

  /// In [0, 1), from the low 24 bits of one word or the low 53 of two.
  template <class Unit = Real>
  Unit unit() {
    constexpr std::uint64_t steps = std::uint64_t{1} << std::numeric_limits<Unit>::digits;
    std::uint64_t bits = state_.engine();
    if constexpr (sizeof(Unit) == 8) {
      bits = bits << 32 | state_.engine();
    }
    return static_cast<Unit>(bits % steps) / static_cast<Unit>(steps);
  }

  /// The method of `uniform_`: a value that rounds to the upper bound becomes the lower one.
  Real uniform(Real middle, Real half_length, Real least, Real greatest) {
    const Real value = ieee::fused(half_length, 2 * unit() - 1, middle);
    const bool wraps = detail::widened(detail::rounded_to<T>(value)) ==
                       detail::widened(detail::rounded_to<T>(middle + half_length));
    return wraps ? least : std::clamp(value, least, greatest);
  }

  /// The method of `log_normal_`, and of `normal_` below 16 elements: pairs, in double.
  double paired_normal() {
    if (const auto spare = std::exchange(state_.spare_normal, std::nullopt)) {
      return *spare;
    }
    const double angle = 2 * std::numbers::pi * unit<double>();
    const double radius = std::sqrt(-2 * std::log1p(-unit<double>()));
    state_.spare_normal = radius * std::sin(angle);
    return radius * std::cos(angle);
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
      constexpr std::uint64_t dropped_words = float16_type<T> ? 0 : sizeof(Real) / 4;
      state_.engine.discard(static_cast<std::uint64_t>(count_ % block_size) * dropped_words);
      next_block();
    } else if (element < last_block && element % block_size == 0) {
      next_block();
    }
    return block_[element < last_block ? element % block_size : element - last_block];
  }

private:
  static constexpr isize block_size = 16;

  void next_block() {
    for (double& value : block_) {
      value = unit();
    }
    for (isize i = 0; i < block_size / 2; ++i) {
      const double radius = std::sqrt(-2 * std::log(1 - block_[i]));
      const double angle = 2 * std::numbers::pi * block_[i + block_size / 2];
      block_[i] = radius * std::cos(angle);
      block_[i + block_size / 2] = radius * std::sin(angle);
    }
  }

  torch_state& state_;
  isize count_;
  double block_[block_size] = {};
};

template <distribution Law, class T, class Real>
void draw(const sample_job& job, torch_generator& gen) {
  torch_draws<T, Real> draws(torch_access::state(gen), job.out.axes.size());
  for_each_batch(job, 0, [&](isize first, const sample_batch& batch) {
    for (isize i = 0; i < batch.count; ++i) {
      const auto location = load_element<Real>(batch.location.data + i * batch.location.step);
      const auto scale = load_element<Real>(batch.scale.data + i * batch.scale.step);
      double value = 0;
      if constexpr (Law == distribution::bernoulli) {
        value = draws.unit() < location ? 1 : 0;
      } else if constexpr (Law == distribution::uniform) {
        value = draws.uniform(location, scale, static_cast<Real>(batch.least),
                              static_cast<Real>(batch.greatest));
      } else if constexpr (Law == distribution::normal) {
        value = location + scale * draws.normal(first + i);
      } else {
        value = std::exp(location + scale * draws.paired_normal());
      }
      detail::store_element(batch.out + i * size_of<T>, detail::rounded_to<T>(value));
    }
  });
}

} // namespace STREW_BUILD
} // namespace detail
} // namespace strew
