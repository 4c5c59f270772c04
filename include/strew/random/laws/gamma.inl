/// After Marsaglia and Tsang, "A simple method for generating gamma variables": d (1 + t)^3 with t
/// a scaled normal, which stands if an exponential exceeds its cost. What is left of that is a
/// fresh exponential, and takes a concentration below 1 down from the same plus 1.
template <class Real>
struct gamma_try {
  using V = vec<Real>;

  STREW_INLINE STREW_ANYWHERE gamma_try(V z, V allowance, V concentration) {
    constexpr auto third =
        static_cast<Real>(sizeof(Real) == 4 ? 0x1.555556p-2 : 0x1.5555555555555p-2);
    const V one = splat<Real>(1);
    const V d =
        add(concentration, concentration < 1 ? splat<Real>(2 * third) : splat<Real>(-third));
    const V step = divide(splat(third), square_root(d));
    const V t = multiply(step, z);
    const V root = fused(step, z, one);

    // 3 d (t - t^2 / 2 + t^3 / 3 - log(1 + t)), less the terms that cancel.
    const V s = divide(t, fused(step, z, splat<Real>(2)));
    const V cubic = fused(t, splat(third), s * Real{-0.5});
    const V loss = fused(multiply(t, t), cubic, -math<Real>::log_excess(s, root, one));
    left = fused(d, multiply(loss, splat<Real>(-3)), allowance);
    stands = root > 0 && left > 0;

    value = fused(d, t, d);
    value = fused(value, t, value);
    value = fused(value, t, value);
  }

  /// One word is too few for Box-Muller, so the normal is itself proposed, as a signed exponential.
  STREW_INLINE STREW_ANYWHERE static gamma_try
  from_words(vec<bits_of<Real>> first, vec<bits_of<Real>> second, V concentration) {
    const V size = -math<Real>::log(math<Real>::open_unit(first));
    const V z = as<Real>(as<bits_of<Real>>(size) ^ first << (8 * sizeof(Real) - 1));
    const V miss = add(size, splat<Real>(-1));
    return {z, fused(miss * Real{-0.5}, miss, law<distribution::exponential>::of<Real>(second)),
            concentration};
  }

  /// The sample is `value` times e to the power of this, which stays in range where the product
  /// cannot.
  STREW_INLINE STREW_ANYWHERE V power(V concentration) const {
    const V least = splat(static_cast<Real>(sizeof(Real) == 4 ? 0x1p-120 : 0x1p-1000));
    return concentration < 1 ? divide(-left, concentration > least ? concentration : least) : V{};
  }

  V value;
  V left;
  holds_for<Real> stands;
};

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
    return scaled<T, Real>(gamma_try<Real>(z, allowance, concentration), concentration, scale);
  }

  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real>
  retry(vec<bits_of<Real>> first, vec<bits_of<Real>> second, V concentration, V scale) {
    return scaled<T, Real>(gamma_try<Real>::from_words(first, second, concentration), concentration,
                           scale);
  }

private:
  template <class T, class Real, class V>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> scaled(const gamma_try<Real>& tried,
                                                          V concentration, V scale) {
    const auto is_low = concentration < 1;
    V value = tried.value;
    if (any(is_low)) { // in two halves, as a large scale may bring a tiny factor back into range
      const V power = multiply(tried.left, divide(splat(Real{-0.5}), concentration));
      const V half = is_low ? math<Real>::exp(power) : splat<Real>(1);
      value = multiply(value, half);
      scale = multiply(scale, half);
    }
    return {exponential::above_zero<T, Real>(tried.stands ? multiply(value, scale) : V{}),
            tried.stands ? vec<bits_of<Real>>{} : splat<bits_of<Real>>(1)};
  }
};
