template <>
struct law<distribution::normal> {
  static constexpr parameter_rule parameters[] = {{"mean", allowed::finite},
                                                  {"std", allowed::not_negative}};

  template <class Real>
  using draws = standards<standard_normal<Real>>;

  template <class T, class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> sample(vec<Real> z, vec<Real> mean,
                                                      vec<Real> deviation) {
    return fused(deviation, z, mean);
  }
};
