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
  using draws = standards<
      standard_normal<Real, domain::truncated32, domain::truncated32_tail, domain::truncated64>>;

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

  template <class T>
  STREW_INLINE STREW_ANYWHERE static auto prepare(const vec<double>* given, vec<double>* made) {
    using V = vec<double>;
    using element = values_of<T>;
    using working = values_of<real_of<T>>;
    const V zero{};
    const V one = splat(1.0);
    const V half = splat(0.5);
    const V mean = working::nearest(given[0]);
    const V deviation = working::nearest(given[1]);
    const V least = element::at_least(element::within_range(given[2]));
    const V greatest = element::at_most(element::within_range(given[3]));
    const V lower = farthest_to_round_to<T, false>(least);
    const V upper = farthest_to_round_to<T, true>(greatest);
    const V at_least = mean < lower ? lower : mean;
    const V nearest = at_least > upper ? upper : at_least;
    const V below = add(nearest, -lower);
    const V above = add(upper, -nearest);
    const V reach = below > above ? below : above;
    // In standard deviations. The difference is halved first, as it could overflow.
    const V width = divide(reach, deviation);
    const V half_gap = divide(fused(nearest, half, multiply(mean, -half)), deviation);
    const V gap = multiply(half_gap, half_gap < 0 ? splat(-2.0) : splat(2.0));
    const auto is_flat = working::is_within_range(reach) && size_bits(gap) < infinity_bits &&
                         multiply(width, fused(width, half, gap)) <= 1;
    const V peak = divide(one, add(one, gap));
    const V length = is_flat ? width : divide(one, add(gap, peak));
    const V scale = is_flat ? reach : multiply(deviation, length);
    made[0] = mean;
    made[1] = deviation;
    made[2] = lower;
    made[3] = upper;
    made[4] = nearest;
    made[5] = above == 0 ? -scale : scale;
    made[6] = multiply(multiply(length, half), length);
    made[7] = multiply(length, is_flat ? gap : -peak);
    made[8] = is_flat ? zero : multiply(multiply(peak, half), peak);
    made[9] = is_flat ? one : zero;
    made[10] = above != 0 && below != 0 ? one : zero;
    return fit(mean, deviation) && size_bits(given[2]) <= infinity_bits &&
           size_bits(given[3]) <= infinity_bits && given[2] <= least && least <= greatest &&
           greatest <= given[3];
  }

  STREW_COLD static bool refuse(const char* op, const double* given, const message_part* text,
                                isize bits) {
    const auto as_float = values_of<float>::nearest;
    if (bits < 64 && any(!fit(as_float(splat(given[0])), as_float(splat(given[1]))))) {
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

  STREW_INLINE STREW_ANYWHERE static holds_for<double> fit(vec<double> mean,
                                                           vec<double> deviation) {
    return size_bits(mean) < infinity_bits && size_bits(deviation) != 0 &&
           size_bits(deviation) < infinity_bits;
  }

  /// In the working type, and short of the tie with the next value of `T` on that side.
  template <class T, bool Up>
  STREW_INLINE STREW_ANYWHERE static vec<double> farthest_to_round_to(vec<double> value) {
    if constexpr (sizeof(T) > 2) {
      return value;
    } else {
      const vec<double> next = Up ? values_of<T>::above(value) : values_of<T>::below(value);
      const vec<double> tie = (value + next) * 0.5;
      const vec<double> short_of = Up ? values_of<float>::below(tie) : values_of<float>::above(tie);
      return values_of<T>::is_within_range(next) ? short_of : value;
    }
  }
};
