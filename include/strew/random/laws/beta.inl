/// A / (A + B), for two gamma samples that stand in the same try.
template <>
struct law<distribution::beta> {
  static constexpr parameter_rule parameters[] = {{"a", allowed::positive},
                                                  {"b", allowed::positive}};
  static constexpr bool may_reject = true;

  using exponential = law<distribution::exponential>;

  template <class Real>
  using second_normal = standard_normal<Real, domain::beta_second32, domain::beta_second32_tail,
                                        domain::beta_second64>;

  template <class Real>
  using draws =
      standards<standard_normal<Real, domain::beta32, domain::beta32_tail, domain::beta64>,
                standard_from_word<exponential, Real, domain::beta32_test, domain::beta64_test>,
                second_normal<Real>,
                standard_from_word<exponential, Real, domain::beta_second32_test,
                                   domain::beta_second64_test>>;

  template <class Real>
  using second_retry = second_normal<Real>;

  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> sample(V z, V allowance, V other_z,
                                                          V other_allowance, V a, V b) {
    return share<Real>({z, allowance, a}, {other_z, other_allowance, b}, a, b);
  }

  template <class T, class Real, class W, class V>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> retry(W first, W second, W third, W fourth, V a,
                                                         V b) {
    return share<Real>(gamma_try<Real>::from_words(first, second, a),
                       gamma_try<Real>::from_words(third, fourth, b), a, b);
  }

private:
  template <class Real, class V>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> share(const gamma_try<Real>& own,
                                                         const gamma_try<Real>& other, V a, V b) {
    V own_factor = splat<Real>(0.5); // so that the sum cannot overflow
    V other_factor = own_factor;
    if (any(a < 1 || b < 1)) {
      const V gap = add(own.power(a), -other.power(b));
      const V lesser = multiply(math<Real>::exp(gap < 0 ? gap : -gap), own_factor);
      own_factor = gap < 0 ? lesser : own_factor;
      other_factor = gap < 0 ? other_factor : lesser;
    }
    const V part = multiply(own.value, own_factor);
    const auto stands = own.stands && other.stands;
    return {stands ? math<Real>::fraction(part, fused(other.value, other_factor, part))
                   : splat<Real>(0.5),
            stands ? vec<bits_of<Real>>{} : splat<bits_of<Real>>(1)};
  }
};
