// What `poisson` and `binomial` share. A small mean is searched for in the cumulative
// probabilities. A large one is proposed from Hörmann's hat, in "The generation of binomial random
// variates", and tested against the probability itself, in the form of Loader, "Fast and accurate
// computation of binomial probabilities". Poisson's law is the limit of infinitely many trials,
// with p = 0.

template <class Real, bool HasTrials>
struct counting {
  using V = vec<Real>;
  using words = vec<bits_of<Real>>;

  /// What a count is drawn from. p is at most a half.
  struct shape {
    V mean;
    V trials;
    V p;
    /// The probability of k + 1 over that of k is this, times the trials left, over k + 1.
    V factor;
    /// For a search, the probability of 0; and else the square of the hat's height.
    V level;
    V width;
  };

  STREW_INLINE STREW_ANYWHERE static holds_for<Real> is_searched(V mean) { return mean < 32; }

  STREW_INLINE STREW_ANYWHERE static V width_of(V deviation) {
    return fused(splat(2.53), deviation, splat(1.15));
  }

  /// Hörmann's has 5.1 for the 4, as he divides by the mode's probability.
  STREW_INLINE STREW_ANYWHERE static V height_of(V width, V scale) {
    const V height = multiply(add(splat(2.83), divide(splat(4.0), width)), scale);
    return multiply(height, height);
  }

  /// `u` and `v` are uniform in (0, 1). A rejected count is 0.
  STREW_INLINE STREW_ANYWHERE static attempt<Real> draw(V u, V v, const shape& law) {
    const auto searches = is_searched(law.mean);
    V count{};
    if (any(!searches)) {
      count = propose(u, v, law);
    }
    if (any(searches)) {
      count =
          searches ? search(searches ? u : splat(-1.0), searches ? law.level : V{}, law) : count;
    }
    return {count < 0 ? V{} : count, count < 0 ? splat<bits_of<Real>>(1) : words{}};
  }

private:
  static constexpr int most_steps = 96;

  /// The least k whose cumulative probability is above `u`, or -1 if rounding has left none. Both
  /// sides are kept times k!, which spares a division.
  STREW_INLINE STREW_ANYWHERE static V search(V u, V term, const shape& law) {
    const V one = splat(1.0);
    V rest = add(u, -term);
    V count{};
    V k{};
    // The first steps cost less than a wrong guess whether they are needed.
    for (int done = 0; done == 0 || (done < most_steps && any(rest >= 0)); done += 4) {
      STREW_UNROLL(4)
      for (int step = 0; step < 4; ++step) {
        count += rest >= 0 ? one : V{};
        term = multiply(term, HasTrials ? multiply(law.factor, law.trials - k) : law.factor);
        k += one;
        rest = fused(rest, k, -term);
      }
    }
    return rest >= 0 ? -one : count;
  }

  /// Negative if it is rejected. The mean's whole part is kept apart, so that no sum loses the
  /// fraction near 2^50.
  STREW_INLINE STREW_ANYWHERE static V propose(V u, V v, const shape& law) {
    const V one = splat(1.0);
    const V whole = round_down(law.mean);
    const V fraction = HasTrials ? fused(law.trials, law.p, -whole) : law.mean - whole;
    const V tail = fused(splat(0.0248), law.width, fused(splat(0.01), law.p, splat(-0.0873)));
    const V reach = divide(one, u < 0.5 ? u : one - u);
    const V offset =
        round_down(fused(fused(tail + tail, reach, law.width), u - 0.5, add(fraction, splat(0.5))));
    const V slope = fused(multiply(tail, reach), reach, law.width);
    const V count = add(whole, offset);

    const V successes = add(count, one);
    const V gap = add(add(offset, one), -fused(splat(2.0), law.p, fraction));
    V cost = deviance(successes, gap);
    V spread = multiply(multiply(slope, slope), successes);
    auto is_possible = count >= 0;
    if constexpr (HasTrials) {
      const V failures = add(add(law.trials, -count), one);
      cost = add(cost, deviance(failures, -gap));
      spread = multiply(spread, failures);
      is_possible = is_possible && count <= law.trials;
    }
    const V height = math<Real>::log(divide(multiply(multiply(v, v), law.level), spread));
    return is_possible && height <= cost * Real{-2} ? count : -one;
  }

  /// x log(x / m) - gap with m = x - gap, and what Stirling's formula lacks of log Gamma(x).
  STREW_INLINE STREW_ANYWHERE static V deviance(V x, V gap) {
    const V s = divide(gap, fused(splat(2.0), x, -gap));
    const V r = divide(splat(1.0), x);
    const V series = math<Real>::template polynomial<stirling_series>(multiply(r, r));
    const V excess = math<Real>::log_excess(s, x, add(x, -gap));
    return fused(gap, s, fused(x, excess, multiply(r, series)));
  }
};

/// The parts of a law that draws counts, in double, from two uniform values.
template <class Law, domain First, domain Second>
struct counting_law { // NOLINT(bugprone-crtp-constructor-accessibility): no law is ever constructed
  static constexpr bool counts = true;
  static constexpr bool may_reject = true;

  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> of(vec<bits_of<Real>> random) {
    return math<Real>::open_unit(random);
  }

  template <class Real>
  using draws = standards<standard_from_word<counting_law, Real, First, First>,
                          standard_from_word<counting_law, Real, Second, Second>>;

  template <class T, class Real, class... Parameters>
  STREW_INLINE STREW_ANYWHERE static attempt<Real>
  retry(vec<bits_of<Real>> first, vec<bits_of<Real>> second, Parameters... made) {
    return Law::template sample<T, Real>(of<Real>(first), of<Real>(second), made...);
  }

  template <class T, class V, class... Parameters>
  STREW_INLINE STREW_ANYWHERE static void store(void* out, V count, Parameters... /*unused*/) {
    store_converted<T>(out, math<double>::low_bits(count) << 13 >> 13);
  }
};
