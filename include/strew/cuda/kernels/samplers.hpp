#pragma once

// Each thread takes one Philox counter, and the elements that its four words serve. In the stream's
// layout, neighbouring counters serve neighbouring elements. The formulas are those of random/.

#include "strew/cuda/kernels/piece.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

enum class float_kind { binary16, bfloat16, binary32, binary64 };

/// A scalar or a tensor of any floating type, read in the working type.
template <class Real>
struct parameter_reader {
  STREW_ANYWHERE Real at(isize element) const {
    return data == nullptr ? scalar : read(address(element));
  }

  STREW_ANYWHERE const std::byte* address(isize element) const {
    return data + elements.at(element).of[0];
  }

  STREW_ANYWHERE Real read(const std::byte* from) const {
    switch (kind) {
    case float_kind::binary16:
      return rounded_to<Real>(binary16{*reinterpret_cast<const std::uint16_t*>(from)});
    case float_kind::bfloat16:
      return rounded_to<Real>(
          __builtin_bit_cast(bfloat16, *reinterpret_cast<const chunk<2>*>(from)));
    case float_kind::binary32: return rounded_to<Real>(*reinterpret_cast<const float*>(from));
    default: return rounded_to<Real>(*reinterpret_cast<const double*>(from));
    }
  }

  const std::byte* data;
  Real scalar;
  float_kind kind;
  offset_map<1> elements;
};

/// A counter, and the first element that it serves, which may lie before or after the result.
struct counter_place {
  std::uint64_t counter;
  std::uint64_t position;
  isize element;
};

/// What all samplers are given.
struct draw_target {
  /// Enough for any start within a group.
  static isize threads_for(isize count, isize per_group) {
    return count == 0 ? 0 : (count + 2 * per_group - 2) / per_group * group_counters;
  }

  /// Each word serves `PerWord` neighbouring elements.
  template <isize PerGroup, isize PerWord>
  STREW_ANYWHERE counter_place place_of(isize thread) const {
    const std::uint64_t start = position_on_device != nullptr ? *position_on_device : position;
    const auto number = static_cast<std::uint64_t>(thread);
    const std::uint64_t lane = number % group_counters;
    const std::uint64_t group_start = start - start % PerGroup + number / group_counters * PerGroup;
    const std::uint64_t first = group_start + lane * PerWord;
    return {group_start / PerGroup * group_counters + lane, first,
            static_cast<isize>(first - start)};
  }

  STREW_ANYWHERE bool has(isize element) const {
    return static_cast<std::uint64_t>(element) < static_cast<std::uint64_t>(count);
  }

  STREW_ANYWHERE std::byte* address(isize element) const {
    return out + elements.at(element).of[0];
  }

  scalar::philox_source source;
  std::uint64_t position;
  const std::uint64_t* position_on_device;
  std::byte* out;
  isize count;
  offset_map<1> elements;
};

template <distribution Law, class T>
struct continuous_kernel {
  using Real = real_of<T>;
  using law = scalar::law<Law>;
  using standard = typename law::template standard<Real>;
  static constexpr isize per_group = detail::per_group<Real>;
  static constexpr std::size_t parameter_count = std::size(law::parameters);

  STREW_ANYWHERE void operator()(isize thread) const {
    constexpr isize rows = per_group / group_counters;
    const counter_place place = target.place_of<per_group, 1>(thread);
    const scalar::philox_lanes random = target.source.words_of(standard::use, place.counter);
    const std::uint32_t words[] = {random.c0, random.c1, random.c2, random.c3};
    Real values[rows];
    standard::template transform<1>(target.source, place.position, words, rows, values);
    STREW_OVER_REGISTERS
    for (isize row = 0; row < rows; ++row) {
      if (const isize element = place.element + row * group_counters; target.has(element)) {
        chunk<sizeof(T)> rounded;
        scalar::store_samples<T>(
            &rounded, sample(values[row], element, std::make_index_sequence<parameter_count>()));
        rounded.store(target.address(element));
      }
    }
  }

  template <std::size_t... Number>
  STREW_ANYWHERE Real sample(Real value, isize element,
                             std::index_sequence<Number...> /*all*/) const {
    return law::template sample<Real>(value, parameters[Number].at(element)...);
  }

  draw_target target;
  parameter_reader<Real> parameters[parameter_count];
};

/// Each byte of a word serves one element, so a thread has four runs of four.
template <std::size_t Size, class Real>
struct bernoulli_kernel {
  using law = scalar::law<distribution::bernoulli>;
  static constexpr isize per_group = 4 * group_words;

  STREW_ANYWHERE void operator()(isize thread) const {
    const counter_place place = target.place_of<per_group, 4>(thread);
    const unsigned ones = draw(place);
    STREW_OVER_REGISTERS
    for (int run = 0; run < 16; run += 4) {
      store_run(place.element + offset_of(run), ones >> run);
    }
  }

  STREW_ANYWHERE static isize offset_of(int number) {
    return number / 4 * group_words + number % 4;
  }

  STREW_ANYWHERE static std::uint8_t threshold(Real p) {
    return static_cast<std::uint8_t>(law::threshold<Real>(p));
  }

  /// One bit for each of the 16 elements.
  STREW_ANYWHERE unsigned draw(const counter_place& place) const {
    const parameter_reader<Real>& p = parameters[0];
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
      compare([&](isize element) { return threshold(target.has(element) ? p.at(element) : 0); });
    }
    // Ties come last, so that the threads of a warp settle theirs together.
    for (; ties != 0; ties &= ties - 1) {
      const int number = count_bits((ties & (0 - ties)) - 1);
      if (const isize offset = offset_of(number); target.has(place.element + offset)) {
        const Real chance = p.at(place.element + offset);
        const bool wins =
            law::wins_tie(target.source, place.position + static_cast<std::uint64_t>(offset),
                          chance, threshold(chance));
        ones |= wins ? 1U << number : 0U;
      }
    }
    return ones;
  }

  STREW_ANYWHERE void store_run(isize first, unsigned ones) const {
    if (target.elements.is_line() && target.has(first) && target.has(first + 3)) {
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
      if (target.has(first + lane)) {
        ((ones >> lane & 1U) != 0 ? one : chunk<Size>{}).store(target.address(first + lane));
      }
    }
  }

  draw_target target;
  parameter_reader<Real> parameters[1];
  chunk<Size> one;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
