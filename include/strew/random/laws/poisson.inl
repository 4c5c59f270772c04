template <>
struct law<distribution::poisson>
    : counting_law<law<distribution::poisson>, domain::poisson, domain::poisson_test> {
  /// The op adds the second: how far the element type holds every whole number.
  static constexpr parameter_rule parameters[] = {{"rate", allowed::count},
                                                  {"limit", allowed::anything}};

  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> sample(V u, V v, V rate, V greatest, V level,
                                                          V width) {
    const attempt<Real> drawn =
        counting<Real, false>::draw(u, v, {rate, V{}, V{}, rate, level, width});
    return {drawn.value < greatest ? drawn.value : greatest, drawn.rejected};
  }

  static constexpr std::size_t prepared = 4;

  template <class Real>
  STREW_INLINE STREW_ANYWHERE static auto prepare(const vec<Real>* given, vec<Real>* made) {
    using method = counting<Real, false>;
    const vec<Real> rate = given[0];
    const vec<Real> deviation = square_root(rate);
    const vec<Real> width = method::width_of(deviation);
    made[0] = rate;
    made[1] = round_down(add(fused(splat(12.0), deviation, rate), splat(40.0)));
    made[2] = method::is_searched(rate) ? math<Real>::exp(-rate) : method::height_of(width, rate);
    made[3] = width;
    return made[1] <= given[1];
  }

  template <class Real>
  STREW_COLD static bool refuse(const char* op, const Real* given, const message_part* text,
                                isize /*bits*/) {
    Real made[prepared];
    prepare<Real>(given, made);
    return fail(error_kind::invalid_argument, op,
                "rate {} may give a count of {}, but the element type holds the numbers up to {}",
                {text[0], static_cast<isize>(made[1]), static_cast<isize>(given[1])});
  }
};
