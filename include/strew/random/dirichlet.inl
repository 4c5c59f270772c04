// What a row of Dirichlet samples is made of, for any number of lanes.

template <class Real>
struct dirichlet_law {
  /// Try k of an element takes the counter of its position in `retry_domain(use, k)`.
  static constexpr domain use = sizeof(Real) == 4 ? domain::dirichlet32 : domain::dirichlet64;

  /// A row's shares are added in so many sums, by their index, and those then in order.
  static constexpr isize sums = 32;

  /// For a gamma sample that is `value` times e to the `power`.
  STREW_INLINE STREW_ANYWHERE static vec<Real> share_of(vec<Real> value, vec<Real> power,
                                                        vec<Real> greatest_power) {
    return multiply(value, math<Real>::exp(add(power, -greatest_power)));
  }

  /// In a form whose sums cannot overflow.
  STREW_INLINE STREW_ANYWHERE static double term_of(Real share) {
    return ieee::unfused(ieee::multiply(double{share}, 0x1p-64));
  }

  STREW_INLINE STREW_ANYWHERE static vec<Real> quotient(vec<Real> share, double sum) {
    const auto factor = static_cast<Real>(sum < 1 ? 1 : 0x1p-64);
    return math<Real>::fraction(multiply(share, splat(factor)),
                                splat(ieee::convert<Real>(sum < 1 ? sum * 0x1p64 : sum)));
  }

  /// For a number that is known to be finite and 0 or more.
  STREW_INLINE STREW_ANYWHERE static auto is_positive(vec<Real> concentration) {
    return as<bits_of<Real>>(concentration) << 1 != 0;
  }
};
