/// Where Bernoulli's coin shows 1, an element becomes +0.
template <>
struct law<distribution::dropout> {
  static constexpr parameter_rule parameters[] = {
      {"p", allowed::probability}, {.name = "x", .values = allowed::anything, .is_input = true}};

  /// What `sample` gets in place of p.
  template <class Real>
  STREW_INLINE STREW_ANYWHERE static Real from_chance(double p) {
    return ieee::convert<Real>(ieee::divide(1.0, ieee::add(1.0, -p)));
  }

  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> sample(vec<bits_of<Real>> coin, vec<Real> scale,
                                                      vec<Real> x) {
    return as<Real>(as<bits_of<Real>>(multiply(x, scale)) & (coin - 1));
  }
};
