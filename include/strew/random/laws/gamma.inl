/// After Marsaglia and Tsang, "A simple method for generating gamma variables": d (1 + t)^3 with t
/// a scaled normal, which stands if an exponential exceeds its cost. What is left of that is a
/// fresh exponential, and takes a concentration below 1 down from the same plus 1.
template <>
struct law<distribution::gamma> {
  static constexpr parameter_rule parameters[] = {{"concentration", allowed::positive},
                                                  {"scale", allowed::positive}};
  static constexpr bool may_reject = true;

  using exponential = law<distribution::exponential>;

  template <class Real>
  using draws =
      standards<standard_normal<Real, domain::gamma32, domain::gamma32_tail, domain::gamma64>,
                standard_from_word<exponential, Real, domain::gamma32_test, domain::gamma64_test>>;

  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> sample(V z, V allowance, V concentration,
                                                          V scale) {
    constexpr auto third =
        static_cast<Real>(sizeof(Real) == 4 ? 0x1.555556p-2 : 0x1.5555555555555p-2);
    const V one = splat<Real>(1);
    const auto is_low = concentration < 1;
    const V d = add(concentration, is_low ? splat<Real>(2 * third) : splat<Real>(-third));
    const V step = divide(splat(third), square_root(d));
    const V t = multiply(step, z);
    const V root = fused(step, z, one);

    // 3 d (t - t^2 / 2 + t^3 / 3 - log(1 + t)), less the terms that cancel.
    const V s = divide(t, fused(step, z, splat<Real>(2)));
    const V cubic = fused(t, splat(third), s * Real{-0.5});
    const V loss = fused(multiply(t, t), cubic, -math<Real>::log_excess(s, root, one));
    const V left = fused(d, multiply(loss, splat<Real>(-3)), allowance);
    const auto stands = root > 0 && left > 0;

    V value = fused(d, t, d);
    value = fused(value, t, value);
    value = fused(value, t, value);
    if (any(is_low)) { // in two halves, as a large scale may bring a tiny factor back into range
      const V power = multiply(left, divide(splat(Real{-0.5}), concentration));
      const V half = is_low ? math<Real>::exp(power) : one;
      value = multiply(value, half);
      scale = multiply(scale, half);
    }
    return {exponential::above_zero<T, Real>(stands ? multiply(value, scale) : V{}),
            stands ? vec<bits_of<Real>>{} : splat<bits_of<Real>>(1)};
  }

  /// One word is too few for Box-Muller, so the normal is itself proposed, as a signed exponential.
  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real>
  retry(vec<bits_of<Real>> first, vec<bits_of<Real>> second, V concentration, V scale) {
    const V size = -math<Real>::log(math<Real>::open_unit(first));
    const V z = as<Real>(as<bits_of<Real>>(size) ^ first << (8 * sizeof(Real) - 1));
    const V miss = add(size, splat<Real>(-1));
    return sample<T, Real>(z, fused(miss * Real{-0.5}, miss, exponential::of<Real>(second)),
                           concentration, scale);
  }
};
