#pragma once

// The kernels of the laws that flip Bernoulli's coin.

#include "strew/cuda/kernels/draw_target.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Each byte of a word serves one element, so a thread has four runs of four. Bit 8 `lane` + `run`
/// of one word stands for each.
template <class Real>
struct coin_flips {
  using law = one_lane::law<distribution::bernoulli>;
  static constexpr isize per_group = 4 * group_words;
  static constexpr isize per_word = 4;
  static constexpr std::uint32_t each_lane = 0x01010101;

  STREW_ANYWHERE static int offset_of(int run, int lane) { return run * int{group_words} + lane; }

  STREW_ANYWHERE static std::uint8_t threshold(Real p) {
    return static_cast<std::uint8_t>(law::threshold<Real>(p));
  }

  STREW_ANYWHERE const draw_target& target() const { return result; }

  STREW_ANYWHERE std::uint32_t draw(const counter_place& place) const {
    const one_lane::philox_lanes random = place.source.words_of(domain::bernoulli, place.counter);
    std::uint32_t ones = 0;
    std::uint32_t ties = 0;
    // Four bytes are compared at once. Their top bits are kept out, so that none borrows.
    const auto compare = [&](int run, std::uint32_t limits) {
      constexpr std::uint32_t tops = each_lane << 7;
      const std::uint32_t even = run == 0 ? random.c0 : random.c2;
      const std::uint32_t odd = run == 1 ? random.c1 : random.c3;
      const std::uint32_t word = run % 2 == 0 ? even : odd;
      const std::uint32_t differ = word ^ limits;
      const std::uint32_t rest_is_less = ~((word | tops) - (limits & ~tops));
      ones |= (((differ & limits) | (~differ & rest_is_less)) & tops) >> (7 - run);
      ties |= (~(((differ & ~tops) + ~tops) | differ) & tops) >> (7 - run);
    };
    if (p.data == nullptr) {
      STREW_OVER_REGISTERS
      for (int run = 0; run < 4; ++run) {
        compare(run, threshold(p.scalar) * each_lane);
      }
    } else {
      STREW_KEEP_LOOP
      for (int run = 0; run < 4; ++run) {
        compare(run, thresholds(place, place.element + offset_of(run, 0)));
      }
    }
    // Ties come last, so that the threads of a warp settle theirs together.
    for (; ties != 0; ties &= ties - 1) {
      const std::uint32_t tie = ties & (0 - ties);
      const int bit = count_bits(tie - 1);
      if (const int offset = offset_of(bit & 7, bit >> 3); place.has(place.element + offset)) {
        const Real chance = p.at(place.element + offset);
        const bool wins =
            law::wins_tie(place.source.extra(domain::bernoulli_tie,
                                             place.position + static_cast<std::uint64_t>(offset)),
                          chance, threshold(chance));
        ones |= wins ? tie : 0U;
      }
    }
    return ones;
  }

  STREW_ANYWHERE std::uint32_t thresholds(const counter_place& place, isize first) const {
    std::uint32_t bytes = 0;
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < 4; ++lane) {
      bytes |= std::uint32_t{threshold(place.has(first + lane) ? p.at(first + lane) : 0)}
               << 8 * lane;
    }
    return bytes;
  }

  /// Writes the thread's elements: a run at once from `make_run(first, flags)`, with a byte of 0 or
  /// 1 for each, if `in_runs`; or else each from `make_one(element, flag)`.
  template <std::size_t Size, class MakeRun, class MakeOne>
  STREW_ANYWHERE void write(const counter_place& place, bool in_runs, const MakeRun& make_run,
                            const MakeOne& make_one) const {
    const std::uint32_t ones = draw(place);
    if (in_runs && place.is_plain(place.element, place.element + offset_of(3, 3))) {
      std::byte* first = result.out + place.element * isize{Size};
      STREW_OVER_REGISTERS
      for (int run = 0; run < 4; ++run) {
        const piece<Size, 4> made =
            make_run(place.element + offset_of(run, 0), ones >> run & each_lane);
        made.store(first + offset_of(run, 0) * isize{Size}, isize{Size}, made.all);
      }
      return;
    }
    STREW_KEEP_LOOP
    for (int number = 0; number < 16; ++number) {
      if (const isize element = place.element + offset_of(number >> 2, number & 3);
          place.has(element)) {
        make_one(element, ones >> (8 * (number & 3) + (number >> 2)) & 1U)
            .store(result.address(element));
      }
    }
  }

  draw_target result;
  parameter_reader<Real> p;
};

template <std::size_t Size, class Real>
struct bernoulli_kernel : coin_flips<Real> {
  STREW_ANYWHERE void fill(const counter_place& place) const {
    const auto make_one = [&](isize /*element*/, std::uint32_t flag) {
      return flag != 0 ? one : chunk<Size>{};
    };
    const auto make_run = [&](isize first, std::uint32_t flags) {
      piece<Size, 4> run{};
      if constexpr (Size == 1) {
        run.bits.words[0] = flags;
      } else {
        STREW_OVER_REGISTERS
        for (int lane = 0; lane < 4; ++lane) {
          run.set(lane, make_one(first + lane, flags >> 8 * lane & 1U));
        }
      }
      return run;
    };
    this->template write<Size>(place, true, make_run, make_one);
  }

  chunk<Size> one;
};

/// For a law that makes more of its coin, from its two parameters.
template <distribution Law, class T, class Chance>
struct outcome_kernel : coin_flips<Chance> {
  using law = one_lane::law<Law>;
  using Real = real_of<T>;
  using run = piece<sizeof(T), 4>;

  STREW_ANYWHERE static chunk<sizeof(T)> outcome(std::uint32_t flag, Real made, Real given) {
    chunk<sizeof(T)> rounded;
    one_lane::store_drawn<Law, T>(&rounded, law::template sample<Real>(flag, made, given));
    return rounded;
  }

  STREW_ANYWHERE void fill(const counter_place& place) const {
    const auto make_one = [&](isize element, std::uint32_t flag) {
      const Real made = this->p.data == nullptr
                            ? from_scalar
                            : law::template from_chance<Real>(this->p.at(element));
      return outcome(flag, made, x.at(element));
    };
    const auto make_run = [&](isize first, std::uint32_t flags) {
      run items = run::load(x.data + first * size_of<T>, size_of<T>, run::all);
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < 4; ++lane) {
        items.set(lane, outcome(flags >> 8 * lane & 1U, from_scalar,
                                rounded_to<Real>(value_of<T>(items.get(lane)))));
      }
      return items;
    };
    this->template write<sizeof(T)>(place, is_plain, make_run, make_one);
  }

  parameter_reader<Real> x;
  Real from_scalar;
  bool is_plain; // whether p is a scalar, and x is contiguous
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
