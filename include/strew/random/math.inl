// log, exp and sincos that give the same bits on every backend. No product here feeds a plain sum
// or difference: compilers are free to fuse those, so each is an explicit `fused`.

template <class Real>
struct math : math_constants<Real> {
  using constants = math_constants<Real>;
  using word = bits_of<Real>;
  using reals = vec<Real>;
  using words = vec<word>;

  static constexpr int shift = constants::fraction_bits;
  /// Adding it rounds to a whole number, and leaves that in the low bits.
  static constexpr Real rounding_bias = Real{1.5} / constants::epsilon;

  STREW_INLINE STREW_ANYWHERE static reals all(Real value) { return splat<Real>(value); }

  /// By Horner's rule. A GPU cannot refer to the array, but only to each constant in it.
  template <const auto& Coefficients, std::size_t Terms = sizeof Coefficients / sizeof(Real)>
  STREW_INLINE STREW_ANYWHERE static reals polynomial(reals x) {
    constexpr Real last = Coefficients[Terms - 1];
    if constexpr (Terms == 1) {
      return all(last);
    } else {
      return fused(polynomial<Coefficients, Terms - 1>(x), x, all(last));
    }
  }

  /// `part / whole`, for a part that is no greater. Under -ffast-math a division alone may miss 1.
  STREW_INLINE STREW_ANYWHERE static reals fraction(reals part, reals whole) {
    const reals quotient = divide(part, whole);
    return part < whole && quotient < 1 ? quotient : all(1);
  }

  /// A small whole number, in two's complement in the low bits. The upper bits are not defined.
  STREW_INLINE STREW_ANYWHERE static words low_bits(reals whole) {
    return as<word>(whole + rounding_bias);
  }

  /// The top bits of a random word as a number in (0, 1): the midpoint of one of 2^shift equal
  /// steps.
  STREW_INLINE STREW_ANYWHERE static reals open_unit(words random) {
    return fused(to_real(random >> (8 * sizeof(word) - shift)), all(constants::epsilon),
                 all(constants::epsilon / 2));
  }

  /// For normal x > 0. As in fdlibm: x = 2^e (1 + f), and log(1 + f) = 2 atanh(f / (2 + f)).
  STREW_INLINE STREW_ANYWHERE static reals log(reals x) {
    constexpr auto start = __builtin_bit_cast(word, constants::sqrt_half);
    const words shifted = as<word>(x) + (__builtin_bit_cast(word, Real{1}) - start);
    const reals exponent = to_real(shifted >> shift) - constants::exponent_bias;
    const reals mantissa = as<Real>((shifted & ((word{1} << shift) - 1)) + start);
    const reals f = mantissa - Real{1};
    const reals s = divide(f, add(mantissa, all(1)));
    const reals z = multiply(s, s);
    const reals series = fused(-s, fused(-z, polynomial<constants::log_series>(z), f), f);
    return fused(exponent, all(constants::ln2_high),
                 fused(exponent, all(constants::ln2_low), series));
  }

  /// log(a / b) - 2 s, where s = (a - b) / (a + b). It keeps its digits when a is close to b.
  STREW_INLINE STREW_ANYWHERE static reals log_excess(reals s, reals a, reals b) {
    const reals z = multiply(s, s);
    const reals series = multiply(multiply(s, z), polynomial<constants::log_series>(z));
    const auto is_far = z > Real{0x1.dp-6};
    if (!any(is_far)) {
      return series;
    }
    return is_far ? fused(s, all(-2), log(divide(a, b))) : series;
  }

  /// Gives 0 where the result is not a normal number, so that flush-to-zero changes nothing.
  STREW_INLINE STREW_ANYWHERE static reals exp(reals x) {
    const reals k = round_down(fused(x, all(constants::log2_e), all(0.5)));
    const reals r = fused(k, all(-constants::ln2_low), fused(k, all(-constants::ln2_high), x));
    const reals near_one = fused(fused(polynomial<constants::exp_series>(r), r, all(1)), r, all(1));
    const words scaled = as<word>(near_one) + (low_bits(k) << shift);
    constexpr word infinity = (~word{0} >> 1) >> shift << shift;
    const words capped = x > constants::exp_max ? splat<word>(infinity) : scaled;
    return as<Real>(x < constants::exp_min ? words{} : capped);
  }

  /// sin(t pi / 4) for t in [0, 1].
  STREW_INLINE STREW_ANYWHERE static reals sin_octant(reals t) {
    return multiply(t, polynomial<constants::sin_series>(multiply(t, t)));
  }

  /// cos(t pi / 4) for t in [0, 1].
  STREW_INLINE STREW_ANYWHERE static reals cos_octant(reals t) {
    const reals z = multiply(t, t);
    return fused(polynomial<constants::cos_series>(z), z, all(1));
  }
};

/// How many floats lie from the one with the bits `first` up to the one with the bits `second`,
/// with -0 equal to 0 and NaNs beyond the infinities; it wraps if `second` is lower. A range check
/// on these bits survives -ffast-math, and raises no trap.
template <class Word>
STREW_INLINE STREW_ANYWHERE vec<Word> steps_between(vec<Word> first, vec<Word> second) {
  constexpr int top = 8 * sizeof(Word) - 1;
  const vec<Word> first_sign = -(first >> top);
  const vec<Word> second_sign = -(second >> top);
  return (((second << 1 >> 1) ^ second_sign) - second_sign) -
         (((first << 1 >> 1) ^ first_sign) - first_sign);
}
