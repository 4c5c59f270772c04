/// Where p is above a half, the failures are drawn.
template <>
struct law<distribution::binomial>
    : counting_law<law<distribution::binomial>, domain::binomial, domain::binomial_test> {
  /// The op adds the last: how far the element type holds every whole number.
  static constexpr parameter_rule parameters[] = {
      {"count", allowed::count}, {"p", allowed::probability}, {"limit", allowed::anything}};

  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> sample(V u, V v, V trials, V p, V is_flipped,
                                                          V odds, V level, V width) {
    const attempt<Real> drawn =
        counting<Real, true>::draw(u, v, {multiply(trials, p), trials, p, odds, level, width});
    return {is_flipped != 0 ? trials - drawn.value : drawn.value, drawn.rejected};
  }

  static constexpr std::size_t prepared = 6;

  template <class Real>
  STREW_INLINE STREW_ANYWHERE static auto prepare(const vec<Real>* given, vec<Real>* made) {
    using V = vec<Real>;
    using method = counting<Real, true>;
    const V one = splat(1.0);
    const V trials = as<Real>(as<std::int64_t>(given[0]) & INT64_MAX); // never -0
    const auto is_flipped = given[1] > 0.5;
    const V p = is_flipped ? one - given[1] : given[1];
    const V q = add(one, -p);
    const V mean = multiply(trials, p);
    const V width = method::width_of(square_root(multiply(mean, q)));
    const V s = divide(-p, add(splat(2.0), -p));
    const V log_q = fused(splat(2.0), s, math<Real>::log_excess(s, q, one));
    const V height = method::height_of(width, multiply(multiply(trials + one, p), q));
    made[0] = trials;
    made[1] = p;
    made[2] = is_flipped ? one : V{};
    made[3] = divide(p, q);
    made[4] = method::is_searched(mean) ? math<Real>::exp(multiply(trials, log_q))
                                        : multiply(height, trials + 2.0);
    made[5] = width;
    return round_down(trials) == trials && trials <= given[2];
  }

  STREW_COLD static bool refuse(const char* op, const double* given, const message_part* text,
                                isize /*bits*/) {
    return ieee::round_down(given[0]) != given[0]
               ? fail(error_kind::invalid_argument, op, "count must be a whole number, but is {}",
                      {text[0]})
               : fail(error_kind::invalid_argument, op,
                      "count is {}, but the element type holds the numbers up to {}",
                      {static_cast<isize>(given[0]), static_cast<isize>(given[2])});
  }
};
