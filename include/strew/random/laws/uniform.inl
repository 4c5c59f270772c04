template <>
struct law<distribution::uniform> {
  static constexpr parameter_rule parameters[] = {{"low", allowed::anything},
                                                  {"high", allowed::anything}};

  static constexpr bool is_cheap = true;

  /// Equal steps over [-1, 1): 2^24 for float, 2^52 for double.
  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> of(vec<bits_of<Real>> random) {
    constexpr bool single = sizeof(Real) == 4;
    return fused(to_real(random >> (single ? 8 : 12)), splat<Real>(single ? 0x1p-23 : 0x1p-51),
                 splat<Real>(-1));
  }

  template <class Real>
  using draws = standards<standard_from_word<law, Real, domain::uniform32, domain::uniform64>>;

  template <class T, class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> sample(vec<Real> s, vec<Real> middle,
                                                      vec<Real> half_length, vec<Real> least,
                                                      vec<Real> greatest) {
    vec<Real> value = fused(half_length, s, middle);
    value = value > least ? value : least;
    return value < greatest ? value : greatest;
  }

  /// The interval's middle and half its length, as the whole may overflow, and the least and
  /// greatest values of the element type in it.
  static constexpr std::size_t prepared = 4;

  template <class T>
  STREW_INLINE STREW_ANYWHERE static holds_for<double> prepare(const vec<double>* given,
                                                               vec<double>* made) {
    using element = values_of<T>;
    const vec<double> low = given[0];
    const vec<double> high = given[1];
    // Bounds that come from tensors of the element type seldom need rounding.
    const holds_for<double> is_plain =
        (element::is_ordinary(low) || opaque(as<std::int64_t>(low)) == 0) &&
        element::is_ordinary(high) && low < high;
    if (is_vector && !any(!is_plain)) {
      set(made, low, high, low, element::before(high));
      return is_plain;
    }
    // Of an interval that is wider than the type's range, the part within that range is sampled.
    const vec<double> first = element::within_range(low);
    const vec<double> last = element::within_range(high);
    vec<double> least = element::at_least(first);
    vec<double> greatest = high > last ? last : element::below(last);
    holds_for<double> exist = low <= least && least <= greatest;
    if (any(low == high)) [[unlikely]] {
      const vec<double> only = element::nearest(low);
      least = low == high ? only : least;
      greatest = low == high ? only : greatest;
      exist = low == high ? size_bits(only) < infinity_bits : exist;
    }
    set(made, first, last, least, greatest);

    return are_ordered(low, high) && exist;
  }

  STREW_COLD static bool refuse(const char* op, const double* given, const message_part* text,
                                isize bits) {
    if (!any(are_ordered(splat(given[0]), splat(given[1])))) {
      return fail(error_kind::invalid_argument, op,
                  "low and high must be finite and in order, but are {} and {}",
                  {text[0], text[1]});
    }
    return given[0] == given[1]
               ? fail(error_kind::invalid_argument, op,
                      "low {} is outside the range of the {}-bit floating type", {text[0], bits})
               : fail(error_kind::invalid_argument, op,
                      "[{}, {}) holds no value of the {}-bit element type",
                      {text[0], text[1], bits});
  }

private:
  STREW_INLINE STREW_ANYWHERE static void set(vec<double>* made, vec<double> first,
                                              vec<double> last, vec<double> least,
                                              vec<double> greatest) {
    made[0] = fused(last, splat(0.5), first * 0.5);
    made[1] = fused(last, splat(0.5), first * -0.5);
    made[2] = least;
    made[3] = greatest;
  }

  STREW_INLINE STREW_ANYWHERE static holds_for<double> are_ordered(vec<double> low,
                                                                   vec<double> high) {
    return size_bits(low) < infinity_bits && size_bits(high) < infinity_bits && low <= high;
  }
};
