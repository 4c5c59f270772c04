#pragma once

// The kernel of every law that makes its samples from standard values.

#include "strew/cuda/kernels/draw_target.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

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
        return prepare_one<Law, T>(values, made);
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

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
