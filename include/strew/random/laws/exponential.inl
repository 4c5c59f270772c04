template <>
struct law<distribution::exponential> {
  static constexpr parameter_rule parameters[] = {{"rate", allowed::positive}};

  /// -log of a uniform. The top bit picks the half of (0, 1), and the rest give the distance from
  /// that half's end, so that both tails have all their digits.
  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> of(vec<bits_of<Real>> random) {
    constexpr bool single = sizeof(Real) == 4;
    constexpr Real step = single ? 0x1p-32 : 0x1p-53;
    const vec<Real> distance =
        fused(to_real(random << 1 >> (single ? 1 : 12)), splat(step), splat(step / 2));
    const vec<Real> rest = add(splat<Real>(1), -distance);
    const vec<Real> lost = add(add(rest, splat<Real>(-1)), distance); // what `rest` rounded away
    const auto is_far = random >> (8 * sizeof(Real) - 1) != 0;
    return add(is_far ? vec<Real>{} : lost, -math<Real>::log(is_far ? distance : rest));
  }

  template <class Real>
  using draws =
      standards<standard_from_word<law, Real, domain::exponential32, domain::exponential64>>;

  template <class T, class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> sample(vec<Real> e, vec<Real> rate) {
    return above_zero<T, Real>(divide(e, rate));
  }

  template <class T, class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> above_zero(vec<Real> value) {
    constexpr double least_normal = sizeof(Real) == 4 ? 0x1p-126 : 0x1p-1022;
    const vec<Real> least =
        splat(static_cast<Real>(std::same_as<T, binary16> ? 0x1p-24 : least_normal));
    return value > least ? value : least;
  }
};
