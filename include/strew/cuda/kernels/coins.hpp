#pragma once

// The kernels of the laws that flip Bernoulli's coin.

#include "strew/cuda/kernels/draw_target.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Each byte of a word serves one element, so a thread has four runs of four.
template <class Real>
struct coin_flips {
  using law = scalar::law<distribution::bernoulli>;
  static constexpr isize per_group = 4 * group_words;

  STREW_ANYWHERE static isize offset_of(int number) {
    return number / 4 * group_words + number % 4;
  }

  STREW_ANYWHERE static std::uint8_t threshold(Real p) {
    return static_cast<std::uint8_t>(law::threshold<Real>(p));
  }

  /// One bit for each of the 16 elements.
  STREW_ANYWHERE unsigned draw(const counter_place& place) const {

    const scalar::philox_lanes random = target.source.words_of(domain::bernoulli, place.counter);
    const std::uint32_t words[] = {random.c0, random.c1, random.c2, random.c3};
    unsigned ones = 0;
    unsigned ties = 0;
    const auto compare = [&](const auto& threshold_of) {
      STREW_OVER_REGISTERS
      for (int number = 0; number < 16; ++number) {
        const std::uint32_t top = words[number / 4] >> number % 4 * 8 & 0xFFU;
        const std::uint32_t limit = threshold_of(place.element + offset_of(number));
        ones |= top < limit ? 1U << number : 0U;
        ties |= top == limit ? 1U << number : 0U;
      }
    };
    if (p.data == nullptr) {
      compare([limit = threshold(p.scalar)](isize /*element*/) { return limit; });
    } else {
      compare([&](isize element) { return threshold(place.has(element) ? p.at(element) : 0); });
    }
    // Ties come last, so that the threads of a warp settle theirs together.
    for (; ties != 0; ties &= ties - 1) {
      const int number = count_bits((ties & (0 - ties)) - 1);
      if (const isize offset = offset_of(number); place.has(place.element + offset)) {
        const Real chance = p.at(place.element + offset);
        const bool wins =
            law::wins_tie(target.source, place.position + static_cast<std::uint64_t>(offset),
                          chance, threshold(chance));
        ones |= wins ? 1U << number : 0U;
      }
    }
    return ones;
  }

  draw_target target;
  parameter_reader<Real> p;
};

template <std::size_t Size, class Real>
struct bernoulli_kernel {
  using flips = coin_flips<Real>;

  STREW_ANYWHERE void operator()(isize thread) const {
    const counter_place place = coins.target.template place_of<flips::per_group, 4>(thread);
    const unsigned ones = coins.draw(place);
    STREW_OVER_REGISTERS
    for (int run = 0; run < 16; run += 4) {
      store_run(place, place.element + flips::offset_of(run), ones >> run);
    }
  }

  STREW_ANYWHERE void store_run(const counter_place& place, isize first, unsigned ones) const {
    const draw_target& target = coins.target;
    if (target.elements.is_line() && place.has(first) && place.has(first + 3)) {
      piece<Size, 4> run{};
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < 4; ++lane) {
        run.set(lane, (ones >> lane & 1U) != 0 ? one : chunk<Size>{});
      }
      run.store(target.out + first * target.elements.step(), target.elements.step(), run.all);
      return;
    }
    STREW_KEEP_LOOP
    for (int lane = 0; lane < 4; ++lane) {
      if (place.has(first + lane)) {
        ((ones >> lane & 1U) != 0 ? one : chunk<Size>{}).store(target.address(first + lane));
      }
    }
  }

  flips coins;
  chunk<Size> one;
};

/// For a law that makes more of its coin, from its two parameters.
template <distribution Law, class T, class Chance>
struct outcome_kernel {
  using flips = coin_flips<Chance>;
  using law = scalar::law<Law>;
  using Real = real_of<T>;

  STREW_ANYWHERE void operator()(isize thread) const {
    const counter_place place = coins.target.template place_of<flips::per_group, 4>(thread);
    const unsigned ones = coins.draw(place);
    STREW_KEEP_LOOP
    for (int number = 0; number < 16; ++number) {
      if (const isize element = place.element + flips::offset_of(number); place.has(element)) {
        const Real made = coins.p.data == nullptr
                              ? from_scalar
                              : law::template from_chance<Real>(coins.p.at(element));
        chunk_of(
            rounded_to<T>(law::template sample<Real>(ones >> number & 1U, made, x.at(element))))
            .store(coins.target.address(element));
      }
    }
  }

  flips coins;
  parameter_reader<Real> x;
  Real from_scalar;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
