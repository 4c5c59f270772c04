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
    if constexpr (std::integral<Real>) {
      return scalar;
    } else {
      return data == nullptr ? scalar : read(address(element));
    }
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
  /// Whether the thread writes this element.
  STREW_ANYWHERE bool has(isize other) const { return begin <= other && other < end; }

  std::uint64_t counter;
  std::uint64_t position;
  isize element;
  isize begin;
  isize end;
};

/// Where a call starts in the stream.
struct stream_start {
  STREW_ANYWHERE std::uint64_t position() const {
    return offset + (on_device != nullptr ? *on_device : 0);
  }

  scalar::philox_source source;
  std::uint64_t offset;
  const std::uint64_t* on_device;
};

/// What all samplers are given. In a shard whose positions are not one run, each element has a
/// thread of its own.
struct draw_target : stream_start {
  /// Enough for any start within a group.
  isize threads(isize per_group) const {
    return count == 0 || is_scattered ? count
                                      : (count + 2 * per_group - 2) / per_group * group_counters;
  }

  /// Each word serves `PerWord` neighbouring elements.
  template <isize PerGroup, isize PerWord>
  STREW_ANYWHERE counter_place place_of(isize thread) const {
    const std::uint64_t start = position();
    if (is_scattered) {
      const std::uint64_t own = start + static_cast<std::uint64_t>(places.at(thread).of[0]);
      const std::uint64_t first = own - own % PerGroup + own / PerWord % group_counters * PerWord;
      return {counter_of<PerGroup, PerWord>(own), first, thread - static_cast<isize>(own - first),
              thread, thread + 1};
    }
    const auto number = static_cast<std::uint64_t>(thread);
    const std::uint64_t first = start - start % PerGroup + number / group_counters * PerGroup +
                                number % group_counters * PerWord;
    return {counter_of<PerGroup, PerWord>(first), first, static_cast<isize>(first - start), 0,
            count};
  }

  STREW_ANYWHERE std::byte* address(isize element) const {
    return out + elements.at(element).of[0];
  }

  std::byte* out;
  isize count;
  offset_map<1> elements;
  bool is_scattered;
  offset_map<1> places;
};

/// The type that a law's parameters are read in.
template <distribution Law, class Real>
using given_type = std::conditional_t<prepares<Law>, double, Real>;

/// Reads the parameters of one element as the law's `sample` takes them. Returns whether they go
/// together.
template <distribution Law, class T, class Real>
struct law_parameters {
  STREW_ANYWHERE bool read(isize element, Real* made) const {
    given_type<Law, Real> values[given_count<Law>];
    STREW_OVER_REGISTERS
    for (std::size_t p = 0; p < given_count<Law>; ++p) {
      values[p] = given[p].at(element);
    }
    if constexpr (prepares<Law>) {
      if (has_tensor) {
        return scalar::law<Law>::template prepare<T>(values, made);
      }
    }
    STREW_OVER_REGISTERS
    for (std::size_t p = 0; p < prepared_count<Law>; ++p) {
      if constexpr (prepares<Law>) {
        made[p] = from_scalars[p];
      } else {
        made[p] = values[p];
      }
    }
    return true;
  }

  parameter_reader<given_type<Law, Real>> given[given_count<Law>];
  bool has_tensor;
  Real from_scalars[prepared_count<Law>];
};

template <distribution Law, class T, class Real>
struct continuous_kernel {
  using law = scalar::law<Law>;
  using standard = typename law::template standard<Real>;

  static constexpr isize per_group = detail::per_group<Real>;

  STREW_ANYWHERE void operator()(isize thread) const {
    constexpr isize rows = per_group / group_counters;
    const counter_place place = target.place_of<per_group, 1>(thread);
    const scalar::philox_lanes random = target.source.words_of(standard::use, place.counter);
    const std::uint32_t words[] = {random.c0, random.c1, random.c2, random.c3};
    Real values[rows];
    standard::template transform<1>(target.source, place.position, words, rows, values);
    STREW_KEEP_LOOP
    for (isize offset = 0; offset < per_group; offset += group_counters) {
      if (place.has(place.element + offset)) {
        draw(values[0], place.element + offset, place.position + static_cast<std::uint64_t>(offset),
             std::make_index_sequence<prepared_count<Law>>());
      }
      STREW_OVER_REGISTERS
      for (isize row = 1; row < rows; ++row) {
        values[row - 1] = values[row];
      }
    }
  }

  template <std::size_t... Number>
  STREW_ANYWHERE void draw(Real standard_value, isize element,
                           [[maybe_unused]] std::uint64_t position,
                           std::index_sequence<Number...> /*all*/) const {
    Real made[sizeof...(Number)] = {};
    parameters.read(element, made);
    auto drawn = law::template sample<T, Real>(standard_value, made[Number]...);
    chunk<sizeof(T)> rounded;
    if constexpr (rejects<Law>) {
      STREW_KEEP_LOOP
      for (std::uint32_t retry = 1; drawn.rejected != 0 && retry <= most_retries; ++retry) {
        const scalar::philox_lanes random =
            target.source.words_of(retry_domain(standard::use, retry), position);
        const std::uint32_t words[] = {random.c0, random.c1, random.c2, random.c3};
        drawn =
            law::template retry<T, Real>(scalar::element_words<Real, 1>(words, 0),
                                         scalar::element_words<Real, 1>(words, 1), made[Number]...);
      }
      scalar::store_drawn<Law, T>(&rounded, drawn.value, made[Number]...);
    } else {
      scalar::store_drawn<Law, T>(&rounded, drawn, made[Number]...);
    }
    rounded.store(target.address(element));
  }

  draw_target target;
  law_parameters<Law, T, Real> parameters;
};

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
