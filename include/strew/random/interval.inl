// The values of a floating type that lie between doubles. Types are `canonical`. Signs, infinities
// and NaN are told from the bits, which -ffast-math leaves alone.

/// The bits of |value|.
STREW_INLINE STREW_ANYWHERE vec<std::int64_t> size_bits(vec<double> value) {
  return opaque(as<std::int64_t>(value)) & INT64_MAX;
}

inline constexpr std::int64_t infinity_bits = 0x7FF0000000000000;

template <class T>
struct values_of {
  using reals = vec<double>;
  using bits = vec<std::int64_t>;

  /// Clamped to the finite range.
  STREW_INLINE STREW_ANYWHERE static reals within_range(reals value) {
    const bits size = size_bits(value);
    return as<double>((as<std::int64_t>(value) ^ size) | (size > largest ? splat(largest) : size));
  }

  STREW_INLINE STREW_ANYWHERE static auto is_within_range(reals value) {
    return size_bits(value) <= largest;
  }

  /// These take a finite double, and may give one beyond the range. A zero comes out as +0.
  STREW_INLINE STREW_ANYWHERE static reals at_most(reals value) { return plain_zero(floor(value)); }

  STREW_INLINE STREW_ANYWHERE static reals at_least(reals value) {
    return plain_zero(-floor(-value));
  }

  STREW_INLINE STREW_ANYWHERE static reals below(reals value) {
    const bits own = as<std::int64_t>(value);
    const bits next = own > 0 ? own - 1 : own + 1;
    return at_most(as<double>(size_bits(value) == 0 ? splat(smallest | INT64_MIN) : next));
  }

  STREW_INLINE STREW_ANYWHERE static reals above(reals value) { return plain_zero(-below(-value)); }

  /// Whether it is a value of the type, and far enough from 0 for `before`.
  STREW_INLINE STREW_ANYWHERE static holds_for<double> is_ordinary(reals value) {
    const bits size = size_bits(value);
    return (size & (last_place - 1)) == 0 && size > least_normal && size <= largest;
  }

  /// `below`, in few steps, for an ordinary value.
  STREW_INLINE STREW_ANYWHERE static reals before(reals value) {
    const bits own = as<std::int64_t>(value);
    return as<double>(own > 0 ? own - last_place : own + last_place);
  }

  /// Rounded as an element would be.
  STREW_INLINE STREW_ANYWHERE static reals nearest(reals value) {
    double each[lanes<double>];
    store(each, value);
    for (double& lane : each) {
      lane = nearest_value<T>(lane);
    }
    return load<double>(each);
  }

private:
  static constexpr bool is_half = std::same_as<T, binary16>;
  static constexpr std::int64_t one = std::int64_t{1} << 52; // in the exponent
  static constexpr std::int64_t narrow_exponent = is_half ? 5 : 8;
  static constexpr std::int64_t exponent = sizeof(T) == 8 ? 11 : narrow_exponent; // bits
  static constexpr std::int64_t fraction = 8 * size_of<T> - 1 - exponent;
  static constexpr std::int64_t last_place = one >> fraction;
  static constexpr std::int64_t most_exponent = (std::int64_t{1} << (exponent - 1)) - 1;
  static constexpr std::int64_t largest = (1024 + most_exponent) * one - last_place;
  static constexpr std::int64_t least_normal = (1024 - most_exponent) * one;
  static constexpr std::int64_t smallest = sizeof(T) == 8 ? 1 : least_normal - fraction * one;

  /// Each step is exact, as the gap between two values is a power of two.
  STREW_INLINE STREW_ANYWHERE static reals floor(reals value) {
    if constexpr (sizeof(T) == 8) {
      return value;
    } else {
      const bits power = as<std::int64_t>(value) & infinity_bits;
      const bits gap = (power > least_normal ? power : splat(least_normal)) - fraction * one;
      return round_down(value * as<double>(2046 * one - gap)) * as<double>(gap);
    }
  }

  STREW_INLINE STREW_ANYWHERE static reals plain_zero(reals value) {
    const bits own = as<std::int64_t>(value);
    return as<double>(own == INT64_MIN ? bits{} : own);
  }
};
