// The weights of logits, for any number of lanes.

/// For logits that reach the scale's `floor`. The greatest weighs 15 2^16.
template <class Real>
STREW_INLINE STREW_ANYWHERE vec<Real> weight_of(vec<Real> logits, const logit_scale<Real>& scale) {
  const vec<Real> gap = fused(logits, splat(scale.factor), splat(scale.offset));
  const vec<Real> power = multiply(gap, splat(scale.rate));
  if constexpr (sizeof(Real) == 4) {
    const vec<Real> whole = round_down(power);
    const vec<Real> part =
        math<Real>::template polynomial<weight_series>(fused(gap, splat(scale.rate), -whole));
    return as<Real>(as<std::uint32_t>(part) + (math<Real>::low_bits(whole) << 23));
  } else {
    return multiply(math<Real>::exp(power), splat(0x1.ep+19));
  }
}

/// Adds up to 256 weights as whole numbers of 2^-20, so that no order changes their sum. Each is
/// split in two, as 32 bits hold only half of one.
template <class Real>
class weight_sum {
public:
  STREW_INLINE STREW_ANYWHERE void add(vec<Real> weights) {
    const vec<Real> whole = round_down(weights);
    wholes_ += as<word>(whole + bias);
    parts_ += as<word>(fused(weights - whole, splat(Real{0x1p20}), splat(bias)));
  }

  /// `count` weights have been added, in all lanes together.
  STREW_INLINE STREW_ANYWHERE std::uint64_t total(isize count) const {
    const word biases = static_cast<word>(count) * __builtin_bit_cast(word, bias);
    return (std::uint64_t{sum_of_lanes(wholes_) - biases} << 20) + (sum_of_lanes(parts_) - biases);
  }

private:
  using word = bits_of<Real>;

  /// Leaves a whole number in the low bits.
  static constexpr Real bias = 1 / math_constants<Real>::epsilon;

  vec<word> wholes_{};
  vec<word> parts_{};
};
