#pragma once

// The kernel of every law that makes its samples from standard values.

#include "strew/cuda/kernels/draw_target.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Reads the parameters of one element as the law's `sample` takes them. Returns whether they go
/// together.
template <distribution Law, class T>
struct law_parameters {
  using Real = widened_type<T>;

  STREW_ANYWHERE bool read(isize element, Real* made) const {
    if (!has_tensor) {
      STREW_OVER_REGISTERS
      for (std::size_t p = 0; p < prepared_count<Law>; ++p) {
        made[p] = from_scalars[p];
      }
      return true;
    }
    const auto read_given = [&](auto* values) {
      STREW_OVER_REGISTERS
      for (std::size_t p = 0; p < given_count<Law>; ++p) {
        values[p] = given[p].at(element);
      }
    };
    if constexpr (prepares<Law>) {
      exact_type<T> values[given_count<Law>];
      read_given(values);
      return prepare_one<Law, T>(values, made);
    } else {
      read_given(made);
      return true;
    }
  }

  parameter_reader<given_type<Law, Real>> given[given_count<Law>];
  bool has_tensor;
  Real from_scalars[prepared_count<Law>];
};

/// The parameters of a law's delegate for a `Word`. Returns whether the element is drawn from such
/// a word.
template <distribution Law, class Word>
struct delegated {
  STREW_ANYWHERE bool read(isize element, Word* made) const {
    std::uint32_t narrow[prepared_count<Law>];
    own.read(element, narrow);
    if constexpr (sizeof(Word) == 8) {
      return one_lane::law<Law>::widen(narrow, made);
    } else {
      STREW_OVER_REGISTERS
      for (std::size_t p = 0; p < given_count<one_lane::law<Law>::delegate>; ++p) {
        made[p] = narrow[p];
      }
      return narrow[prepared_count<Law> - 1] == 0;
    }
  }

  law_parameters<Law, std::uint32_t> own;
};

/// The two words that a retry takes from one counter.
template <class Real>
struct word_pair {
  STREW_ANYWHERE word_pair(const one_lane::philox_source& source, domain use,
                           std::uint64_t counter) {
    const one_lane::philox_lanes random = source.words_of(use, counter);
    const std::uint32_t words[] = {random.c0, random.c1, random.c2, random.c3};
    one = one_lane::element_words<Real, 1>(words, 0);
    other = one_lane::element_words<Real, 1>(words, 1);
  }

  bits_of<Real> one;
  bits_of<Real> other;
};

/// It leaves the elements whose `Parameters` decline to be read.
template <distribution Law, class T, class Real, class Parameters>
struct continuous_kernel {
  using law = one_lane::law<Law>;
  using draws = typename law::template draws<Real>;

  static constexpr isize per_group = detail::per_group<Real>;
  static constexpr isize rows = per_group / group_counters;
  static constexpr isize all_values = draws::count * rows;

  static constexpr isize per_word = 1;

  STREW_ANYWHERE const draw_target& target() const { return result; }

  STREW_ANYWHERE void fill(const counter_place& place) const {
    Real values[all_values];
    fill_draws(draws(), place, values);
    // A law with several draws is too long to have a copy for each row.
    if constexpr (draws::count == 1 && requires { parameters.has_tensor; }) {
      if (!parameters.has_tensor &&
          draw_all(values, place, std::make_index_sequence<prepared_count<Law>>())) {
        return;
      }
    }
    STREW_KEEP_LOOP
    for (isize offset = 0; offset < per_group; offset += group_counters) {
      if (place.has(place.element + offset)) {
        draw(values, place, offset, std::make_index_sequence<prepared_count<Law>>());
      }
      STREW_OVER_REGISTERS
      for (isize row = 1; row < all_values; ++row) {
        values[row - 1] = values[row];
      }
    }
  }

  template <class... Standard>
  STREW_ANYWHERE static void fill_draws(one_lane::standards<Standard...> /*all*/,
                                        const counter_place& place, Real* values) {
    ((fill_standards<Standard>(place, values), values += rows), ...);
  }

  template <class Standard>
  STREW_ANYWHERE static void fill_standards(const counter_place& place, Real* values) {
    const one_lane::philox_lanes random = place.source.words_of(Standard::use, place.counter);
    const std::uint32_t words[] = {random.c0, random.c1, random.c2, random.c3};
    Standard::template transform<1>(place.source, place.position, words, rows, values);
  }

  /// The usual thread has scalar parameters, all of its elements, and no retry to make. Any other
  /// declines.
  template <std::size_t... Number>
  STREW_ANYWHERE bool draw_all(const Real (&values)[rows], const counter_place& place,
                               std::index_sequence<Number...> /*all*/) const {
    const Real* made = parameters.from_scalars;
    chunk<sizeof(T)> rounded[rows];
    bool is_rejected = false;
    STREW_OVER_REGISTERS
    for (isize row = 0; row < rows; ++row) {
      const auto drawn = law::template sample<T, Real>(values[row], made[Number]...);
      if constexpr (rejects<Law>) {
        is_rejected |= drawn.rejected != 0;
        one_lane::store_drawn<Law, T>(rounded + row, drawn.value, made[Number]...);
      } else {
        one_lane::store_drawn<Law, T>(rounded + row, drawn, made[Number]...);
      }
    }
    const isize last = place.element + (rows - 1) * group_counters;
    if (!is_rejected && place.is_plain(place.element, last)) {
      auto* first = reinterpret_cast<chunk<sizeof(T)>*>(result.out) + place.element;
      STREW_OVER_REGISTERS
      for (isize row = 0; row < rows; ++row) {
        first[row * group_counters] = rounded[row];
      }
      return true;
    }
    if (is_rejected || !place.has(place.element) || !place.has(last)) {
      return false;
    }
    STREW_OVER_REGISTERS
    for (isize row = 0; row < rows; ++row) {
      rounded[row].store(result.address(place.element + row * group_counters));
    }
    return true;
  }

  template <std::size_t... Number>
  STREW_ANYWHERE void draw(const Real (&values)[all_values], const counter_place& place,
                           isize offset, std::index_sequence<Number...> /*all*/) const {
    const isize element = place.element + offset;
    Real made[sizeof...(Number)] = {};
    if (!parameters.read(element, made)) {
      return;
    }
    auto drawn = one_lane::first_try<Law, T>(values, rows, made[Number]...);
    chunk<sizeof(T)> rounded;
    if constexpr (rejects<Law>) {
      STREW_KEEP_LOOP
      for (std::uint32_t retry = 1; drawn.rejected != 0 && retry <= most_retries; ++retry) {
        const std::uint64_t position = place.position + static_cast<std::uint64_t>(offset);
        const word_pair<Real> first(place.source, retry_domain(draws::use, retry), position);
        if constexpr (retries_with_four<Law>) {
          const word_pair<Real> more(
              place.source, retry_domain(law::template second_retry<Real>::use, retry), position);
          drawn = law::template retry<T, Real>(first.one, first.other, more.one, more.other,
                                               made[Number]...);
        } else {
          drawn = law::template retry<T, Real>(first.one, first.other, made[Number]...);
        }
      }
      one_lane::store_drawn<Law, T>(&rounded, drawn.value, made[Number]...);
    } else {
      one_lane::store_drawn<Law, T>(&rounded, drawn, made[Number]...);
    }
    rounded.store(result.address(element));
  }

  draw_target result;
  Parameters parameters;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
