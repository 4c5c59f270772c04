/// The first try is a plain normal. Retries start from the interval's point that is nearest to the
/// mean, and propose a flat or an exponential distance from it, after Robert, "Simulation of
/// truncated normal variables". A quarter of them or more are accepted, for any bounds.
template <>
struct law<distribution::truncated_normal> {
  static constexpr parameter_rule parameters[] = {{"mean", allowed::finite},
                                                  {"std", allowed::positive},
                                                  {"low", allowed::anything},
                                                  {"high", allowed::anything}};
  static constexpr bool may_reject = true;

  template <class Real>
  using standard =
      standard_normal<Real, domain::truncated32, domain::truncated32_tail, domain::truncated64>;

  template <class T, class Real, class... ForRetries>
  STREW_INLINE STREW_ANYWHERE static attempt<Real> sample(vec<Real> z, vec<Real> mean,
                                                          vec<Real> deviation, vec<Real> lower,
                                                          vec<Real> upper, ForRetries... /*rest*/) {
    const vec<Real> value = fused(deviation, z, mean);
    return {value, is_less<Real>(value, lower) | is_less<Real>(upper, value)};
  }

  /// A proposal of t has the density exp(-cost), beside its own, with cost = c2 t^2 + c1 t + c0.
  template <class T, class Real, class V = vec<Real>>
  STREW_INLINE STREW_ANYWHERE static attempt<Real>
  retry(vec<bits_of<Real>> first, vec<bits_of<Real>> second, V /*mean*/, V /*deviation*/, V lower,
        V upper, V nearest, V scale, V c2, V c1, V c0, V is_flat, V has_two_sides) {
    using word = bits_of<Real>;
    const V unit = math<Real>::open_unit(first);
    const V t = is_flat != 0 ? unit : -math<Real>::log(unit);
    const vec<word> sign = has_two_sides != 0 ? first << (8 * sizeof(Real) - 1) : vec<word>{};
    const V value = fused(scale, as<Real>(as<word>(t) ^ sign), nearest);
    const V allowance = -math<Real>::log(math<Real>::open_unit(second));
    const vec<word> rejected = is_less<Real>(value, lower) | is_less<Real>(upper, value) |
                               is_less<Real>(allowance, fused(fused(c2, t, c1), t, c0));
    return {rejected != 0 ? nearest : value, rejected};
  }

  static constexpr std::size_t prepared = 11;

  template <class T, class Real>
  STREW_NOINLINE STREW_ANYWHERE static bool prepare(const double* given, Real* made) {
    using ieee::multiply;
    if (!fit<Real>(given[0], given[1]) || size_bits(given[2]) > infinity_bits ||
        size_bits(given[3]) > infinity_bits) {
      return false;
    }
    const values_between<T> values(given[2], given[3], true);
    if (!values.exist()) {
      return false;
    }
    const double mean = nearest_value<Real>(given[0]);
    const double deviation = nearest_value<Real>(given[1]);
    const double lower = farthest_to_round_to<T>(values.least, -1);
    const double upper = farthest_to_round_to<T>(values.greatest, 1);
    const double at_least = mean < lower ? lower : mean;
    const double nearest = at_least > upper ? upper : at_least;
    const double below = ieee::add(nearest, -lower);
    const double above = ieee::add(upper, -nearest);
    const double reach = below > above ? below : above;
    // In standard deviations. The difference is halved first, as it could overflow.
    const double width = ieee::divide(reach, deviation);
    const double half_gap =
        ieee::divide(ieee::fused(nearest, 0.5, multiply(mean, -0.5)), deviation);
    const double gap = multiply(half_gap, half_gap < 0 ? -2.0 : 2.0);
    const bool is_flat = within_range<Real>(reach) == reach && size_bits(gap) < infinity_bits &&
                         multiply(width, ieee::fused(width, 0.5, gap)) <= 1;
    const double peak = ieee::divide(1.0, ieee::add(1.0, gap));
    const double length = is_flat ? width : ieee::divide(1.0, ieee::add(gap, peak));
    const double scale = is_flat ? reach : multiply(deviation, length);
    const double numbers[prepared] = {mean,
                                      deviation,
                                      lower,
                                      upper,
                                      nearest,
                                      above == 0 ? -scale : scale,
                                      multiply(multiply(length, 0.5), length),
                                      multiply(length, is_flat ? gap : -peak),
                                      is_flat ? 0 : multiply(multiply(peak, 0.5), peak),
                                      is_flat ? 1.0 : 0.0,
                                      above != 0 && below != 0 ? 1.0 : 0.0};
    STREW_UNROLL(11)
    for (std::size_t k = 0; k < prepared; ++k) {
      made[k] = ieee::convert<Real>(numbers[k]);
    }
    return true;
  }

  STREW_COLD static bool refuse(const char* op, const double* given, const message_part* text,
                                isize bits) {
    if (bits < 64 && !fit<float>(given[0], given[1])) {
      return fail(
          error_kind::invalid_argument, op,
          "as floats, mean must be finite and std finite and above 0, but they are {} and {}",
          {text[0], text[1]});
    }
    return fail(error_kind::invalid_argument, op,
                "[{}, {}] holds no finite value of the {}-bit element type",
                {text[2], text[3], bits});
  }

private:
  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<bits_of<Real>> is_less(vec<Real> left, vec<Real> right) {
    return left < right ? splat<bits_of<Real>>(1) : vec<bits_of<Real>>{};
  }

  template <class Real>
  STREW_ANYWHERE static bool fit(double mean, double deviation) {
    const std::uint64_t size = size_bits(nearest_value<Real>(deviation));
    return size_bits(nearest_value<Real>(mean)) < infinity_bits && size != 0 &&
           size < infinity_bits;
  }

  /// In the working type, and short of the tie with the next value of `T` on that side.
  template <class T>
  STREW_ANYWHERE static double farthest_to_round_to(double value, int side) {
    const double next = neighbour<T>(value, side);
    return sizeof(T) > 2 || size_bits(next) == infinity_bits
               ? value
               : neighbour<float>((value + next) * 0.5, -side);
  }
};
