// The weights of logits, for any number of lanes.

/// For logits that reach the law's `floor`. The greatest weighs 15 2^16.
template <class Real>
STREW_INLINE STREW_ANYWHERE vec<Real> weight_of(vec<Real> logits, const logit_scale<Real>& scale) {
  const vec<Real> gap = fused(logits, splat(scale.factor), splat(scale.offset));
  if constexpr (sizeof(Real) == 4) {
    const vec<Real> bias = splat(math<Real>::rounding_bias);
    const vec<Real> whole = opaque(fused(gap, splat(scale.rate), bias));
    const vec<Real> part =
        math<Real>::template polynomial<weight_series>(fused(gap, splat(scale.rate), bias - whole));
    return as<Real>(as<std::uint32_t>(part) + (as<std::uint32_t>(whole) << 23));
  } else {
    return opaque(multiply(math<Real>::exp(multiply(gap, splat(scale.rate))), splat(0x1.ep+19)));
  }
}

/// Adds up to 2,000 weights as whole numbers of 2^-20, so that no order changes their sum. Each is
/// split in two, as 32 bits hold only half of one.
template <class Real>
class weight_sum {
public:
  STREW_INLINE STREW_ANYWHERE void take(vec<Real> weights) {
    const vec<Real> whole = opaque(add(weights, splat(whole_bias)));
    wholes_ += as<word>(whole);
    parts_ += as<word>(add(weights, opaque(whole_bias + part_bias - whole)));
  }

  /// `count` weights have been added, in all lanes together.
  STREW_INLINE STREW_ANYWHERE std::uint64_t total(isize count) const {
    const auto unbiased = [count](vec<word> sums, Real bias) {
      return static_cast<std::uint64_t>(std::int64_t{static_cast<std::make_signed_t<word>>(
          sum_of_lanes(sums) - static_cast<word>(count) * __builtin_bit_cast(word, bias))});
    };
    return (unbiased(wholes_, whole_bias) << 20) + unbiased(parts_, part_bias);
  }

private:
  using word = bits_of<Real>;

  static constexpr Real whole_bias = math<Real>::rounding_bias;
  static constexpr Real part_bias = whole_bias * Real{0x1p-20};

  vec<word> wholes_{};
  vec<word> parts_{};
};
