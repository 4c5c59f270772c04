#pragma once

#include "strew/cpu/device.hpp"
#include "strew/cpu/kernels/permutation.hpp"

namespace strew::inline STREW_RELEASE {

/// Lets `std::shuffle` and the distributions of `<random>` draw from a generator, which must
/// outlive it. Each word advances that by one.
///
///     std::shuffle(order.begin(), order.end(), strew::bit_generator{gen});
class bit_generator {
public:
  using result_type = std::uint64_t;

  STREW_INLINE explicit bit_generator(generator& gen) : gen_(&gen) {}

  STREW_INLINE static constexpr result_type min() { return 0; }
  STREW_INLINE static constexpr result_type max() { return UINT64_MAX; }

  /// The next word.
  template <class Cpu = detail::cpu> // so that a file that draws no word compiles no kernel
  STREW_INLINE result_type operator()() {
    // The generator may have been used, or replaced, since the last word.
    const std::uint64_t position = gen_->position();
    if (position - first_.position >= held_ || gen_->seed() != first_.seed ||
        gen_->stream() != first_.stream) [[unlikely]] {
      first_ = {gen_->seed(), gen_->stream(), position - position % capacity};
      held_ = capacity;
      Cpu::kernel(detail::fills_words())(first_, detail::domain::bits, capacity, words_);
    }
    gen_->discard(1);
    return words_[position % capacity];
  }

private:
  static constexpr std::uint64_t capacity = 128;

  generator* gen_;
  detail::stream_point first_ = {};
  std::uint64_t held_ = 0;
  std::uint64_t words_[capacity] = {};
};

} // namespace strew::inline STREW_RELEASE
