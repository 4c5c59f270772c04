template <>
struct law<distribution::log_normal> {
  static constexpr parameter_rule parameters[] = {{"mean", allowed::finite},
                                                  {"std", allowed::positive}};

  template <class Real>
  using draws = standards<standard_normal<Real>>;

  template <class T, class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> sample(vec<Real> z, vec<Real> mean,
                                                      vec<Real> deviation) {
    return math<Real>::exp(fused(deviation, z, mean));
  }
};
