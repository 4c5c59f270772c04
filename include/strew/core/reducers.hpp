#pragma once

// The reductions of the indexed writes, on any device. Types are `signed_canonical`.

#include "strew/core/float_bits.hpp"
#include "strew/core/options.hpp"
#include "strew/core/sum.hpp"

#include <limits>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T, reduction Reduce>
inline constexpr bool has_reduction =
    number_type<T> && (!std::same_as<T, bool> || Reduce != reduction::mean) &&
    (!complex_type<T> || (Reduce != reduction::min && Reduce != reduction::max));

/// The type whose kernels reduce a `T`. Signs matter to neither a sum nor a product.
template <class T, reduction Reduce>
using reduced_as = std::conditional_t<Reduce == reduction::add || Reduce == reduction::mul,
                                      canonical<T>, signed_canonical<T>>;

/// Multiplication that wraps for integers, is "and" for bool, and is never fused.
template <class T>
STREW_INLINE STREW_ANYWHERE T times(T left, T right) {
  if constexpr (std::same_as<T, bool>) {
    return left && right;
  } else if constexpr (std::integral<T>) {
    using word = std::make_unsigned_t<decltype(left * right)>;
    return static_cast<T>(static_cast<word>(left) * static_cast<word>(right));
  } else if constexpr (complex_type<T>) {
    using part = typename T::value_type;
    const part ac = ieee::unfused(detail::times(left.real(), right.real()));
    const part bd = ieee::unfused(detail::times(left.imag(), right.imag()));
    const part ad = ieee::unfused(detail::times(left.real(), right.imag()));
    const part bc = ieee::unfused(detail::times(left.imag(), right.real()));
    return {detail::plus(ac, static_cast<part>(-bd)), detail::plus(ad, bc)};
  } else {
    return ieee::multiply(left, right);
  }
}

/// A product of complex numbers that may have no factor yet: no number stands for that, as 1 + 0i
/// times an infinity has a NaN in it.
template <class T>
struct complex_product {
  T value;
  bool has_factor;
};

/// A sum of 64-bit integers, in two's complement: six timestamps in nanoseconds overflow one word.
struct wide_sum {
  template <std::integral T>
  STREW_INLINE STREW_ANYWHERE static wide_sum of(T term) {
    return {static_cast<std::uint64_t>(term), term != 0 && !(term > 0) ? UINT64_MAX : 0};
  }

  STREW_INLINE STREW_ANYWHERE wide_sum operator+(const wide_sum& other) const {
    return {low + other.low, high + other.high + (low + other.low < low ? 1U : 0U)};
  }

  /// The low word of the quotient, rounded down. That of a mean has all of it.
  STREW_ANYWHERE std::uint64_t over(std::uint64_t count) const {
    const std::uint64_t sign = 0 - (high >> 63); // ~x is -x - 1, and so floor(x / n) is ~(~x / n)
    std::uint64_t rest = high ^ sign;
    std::uint64_t quotient = low ^ sign;
    if (rest == 0) {
      return quotient / count ^ sign;
    }
    for (int bit = 0; bit < 64; ++bit) {
      rest = rest << 1 | quotient >> 63;
      quotient = quotient << 1 | (rest >= count ? 1U : 0U);
      rest -= rest >= count ? count : 0;
    }
    return quotient ^ sign;
  }

  std::uint64_t low;
  std::uint64_t high;
};

/// One reduction of elements of type `T`. A `tally` is what an element is combined in: it is
/// opened, takes its terms, and is closed.
template <class T, reduction Reduce>
struct reducer {
  static constexpr bool compares = Reduce == reduction::min || Reduce == reduction::max;
  static constexpr bool compares_floats = compares && floating_type<T>;
  static constexpr bool is_flagged = complex_type<T> && Reduce == reduction::mul;
  static constexpr bool is_integer_mean =
      std::integral<T> && Reduce == reduction::mean && sizeof(T) <= 8;
  using integer_sum =
      std::conditional_t<sizeof(T) == 8, wide_sum,
                         std::conditional_t<std::is_signed_v<T>, isize, std::uint64_t>>;
  using number =
      std::conditional_t<is_integer_mean, integer_sum,
                         std::conditional_t<compares_floats, float_bits<T>, widened_type<T>>>;
  static constexpr bool is_wide = std::same_as<number, wide_sum>;
  using tally = std::conditional_t<is_flagged, complex_product<number>, number>;

  /// Whether the element itself can be the tally, if its old value counts.
  static constexpr bool works_in_place =
      Reduce != reduction::mean && (compares || std::same_as<number, T>);

  STREW_INLINE STREW_ANYWHERE static number as_number(const T& term) {
    if constexpr (std::same_as<number, T>) {
      return term;
    } else if constexpr (compares_floats) {
      return load_element<number>(&term);
    } else if constexpr (is_wide) {
      return wide_sum::of(term);
    } else {
      return rounded_to<number>(term);
    }
  }

  STREW_INLINE STREW_ANYWHERE static tally open(const T& first) {
    if constexpr (is_flagged) {
      return {as_number(first), true};
    } else {
      return as_number(first);
    }
  }

  /// A tally that its first term replaces.
  static tally open_empty() {
    constexpr bool is_min = Reduce == reduction::min;
    if constexpr (is_flagged || is_wide) {
      return {};
    } else if constexpr (complex_type<T>) {
      const auto zero = reducer<typename T::value_type, reduction::add>::open_empty();
      return {zero, zero};
    } else if constexpr (Reduce == reduction::mul) {
      return 1;
    } else if constexpr (std::integral<T> && compares) {
      return is_min ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    } else if constexpr (compares_floats) {
      return bits_of_infinity<T>(!is_min);
    } else {
      return rounded_to<number>(-0.0F);
    }
  }

  STREW_INLINE STREW_ANYWHERE static number take(const number& so_far, const T& term) {
    constexpr bool is_max = Reduce == reduction::max;
    if constexpr (compares_floats) {
      return extreme_float<is_max, T>(so_far, as_number(term));
    } else if constexpr (compares) {
      return extreme<is_max>(so_far, term);
    } else if constexpr (Reduce == reduction::mul) {
      return times(so_far, as_number(term));
    } else if constexpr (is_wide) {
      return so_far + as_number(term);
    } else {
      return plus(so_far, as_number(term));
    }
  }

  STREW_INLINE STREW_ANYWHERE static tally take(const complex_product<number>& so_far,
                                                const T& term) {
    return so_far.has_factor ? tally{take(so_far.value, term), true} : open(term);
  }

  STREW_INLINE STREW_ANYWHERE static T close(const tally& total, isize terms) {
    if constexpr (is_flagged) {
      return rounded_to<T>(total.value);
    } else if constexpr (is_wide) {
      return static_cast<T>(total.over(static_cast<std::uint64_t>(terms)));
    } else if constexpr (Reduce == reduction::mean) {
      return rounded_to<T>(share_of(total, terms));
    } else if constexpr (std::same_as<number, T>) {
      return total;
    } else if constexpr (compares_floats) {
      return load_element<T>(&total);
    } else {
      return rounded_to<T>(total);
    }
  }

private:
  template <class N>
  STREW_INLINE STREW_ANYWHERE static N share_of(const N& sum, isize terms) {
    if constexpr (complex_type<N>) {
      return {share_of(sum.real(), terms), share_of(sum.imag(), terms)};
    } else if constexpr (std::integral<N>) {
      const auto count = static_cast<N>(terms);
      const auto quotient = static_cast<N>(sum / count);
      return static_cast<N>(quotient * count > sum ? quotient - 1 : quotient);
    } else {
      return ieee::divide(sum, ieee::convert<N>(terms));
    }
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
