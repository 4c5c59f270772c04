/// An element is 1 if its 64-bit word k is below ceil(p 2^64). The top byte of k settles that 255
/// times in 256, so the other 56 bits are drawn only on a tie.
template <>
struct law<distribution::bernoulli> {
  static constexpr parameter_rule parameters[] = {{"p", allowed::probability}};

  /// In the low byte of each lane: floor(256 p), but 255 for p = 1, which the tie then settles.
  template <class Real>
  STREW_INLINE STREW_ANYWHERE static vec<bits_of<Real>> threshold(vec<Real> p) {
    const vec<Real> top = round_down(p * Real{256});
    return math<Real>::low_bits(top < Real{255} ? top : splat<Real>(255));
  }

  /// For an element whose top byte equals its threshold, and the `extra` of its own position in
  /// `domain::bernoulli_tie`. Every step is exact.
  STREW_ANYWHERE static bool wins_tie(std::uint64_t extra, double p, std::uint8_t top) {
    const auto rest = static_cast<std::int64_t>(-ieee::round_down((top - p * 256) * 0x1p56));
    return static_cast<std::int64_t>(extra >> 8) < rest;
  }
};
