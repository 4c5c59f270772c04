template <>
struct law<distribution::uniform> {
  /// `from_bounds` makes these: the interval's middle and half its length, as the whole may
  /// overflow, and the least and greatest values of the element type in it.
  static constexpr parameter_rule parameters[] = {{"middle", allowed::finite},
                                                  {"half length", allowed::finite},
                                                  {"least", allowed::finite},
                                                  {"greatest", allowed::finite}};

  template <class Real>
  using standard = standard_uniform<Real>;

  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<Real> sample(vec<Real> s, vec<Real> middle,
                                                      vec<Real> half_length, vec<Real> least,
                                                      vec<Real> greatest) {
    vec<Real> value = fused(half_length, s, middle);
    value = value > least ? value : least;
    return value < greatest ? value : greatest;
  }

  /// Checks [low, high) for elements of type `T`, and fills `made`. `given` is the two bounds as
  /// the user wrote them.
  template <class T>
  static bool from_bounds(const char* op, double low, double high, const message_part (&given)[2],
                          real_of<T> (&made)[4]) {
    const traps_off quiet;
    low = quiet.admit(low);
    high = quiet.admit(high);
    if (!is_finite(low) || !is_finite(high) || low > high) {
      return fail(error_kind::invalid_argument, op,
                  "low and high must be finite and in order, but are {} and {}",
                  {given[0], given[1]});
    }
    // Of an interval that is wider than the type's range, the part within that range is sampled.
    const double first = std::clamp(low, -largest<T>(), largest<T>());
    const double last = std::clamp(high, -largest<T>(), largest<T>());
    T least = rounded_to<T>(low == high ? low : first);
    T greatest = rounded_to<T>(low == high ? low : last);
    if (low == high && !is_finite(least)) {
      return fail(error_kind::invalid_argument, op,
                  "low {} is outside the range of the {}-bit floating type",
                  {given[0], 8 * sizeof(T)});
    }
    if (low != high) {
      least = neighbour(least, widened(least) < low ? 1 : 0);
      greatest = neighbour(greatest, widened(greatest) >= high ? -1 : 0);
    }
    if (!is_finite(least) || !is_finite(greatest) || widened(least) > widened(greatest)) {
      return fail(error_kind::invalid_argument, op,
                  "[{}, {}) holds no value of the {}-bit element type",
                  {given[0], given[1], 8 * sizeof(T)});
    }
    made[0] = static_cast<real_of<T>>(ieee::fused(last, 0.5, first * 0.5));
    made[1] = static_cast<real_of<T>>(ieee::fused(last, 0.5, first * -0.5));
    made[2] = widened(least);
    made[3] = widened(greatest);
    return true;
  }

private:
  template <class T>
  static double largest() {
    if constexpr (std::same_as<T, binary16>) {
      return 65504;
    } else {
      return std::numeric_limits<T>::max();
    }
  }

  /// The value of `T` that is `steps` values above this one. A zero comes out as +0.
  template <class T>
  static T neighbour(T value, int steps) {
    using word = bits_of<T>;
    constexpr auto sign = static_cast<word>(word{1} << (8 * sizeof(T) - 1));
    const auto bits = load_element<word>(&value);
    const isize rank =
        ((bits & sign) != 0 ? -static_cast<isize>(bits ^ sign) : static_cast<isize>(bits)) + steps;
    const auto result =
        static_cast<word>(static_cast<word>(rank < 0 ? -rank : rank) | (rank < 0 ? sign : 0U));
    return load_element<T>(&result);
  }
};
