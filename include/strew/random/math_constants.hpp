#pragma once

#include "strew/platform/config.hpp"

// These numbers are part of the random stream: changing one changes what saved seeds give.
// The polynomials are Chebyshev fits, highest power first, of:
//   log_series(z)  (2 atanh(s) / s - 2) / z   with z = s^2 <= 0.0295
//   exp_series(r)  (exp(r) - 1 - r) / r^2     with |r| <= 0.3467
//   sin_series(z)  sin(t pi / 4) / t          with z = t^2 <= 1
//   cos_series(z)  (cos(t pi / 4) - 1) / z    with z = t^2 <= 1

namespace strew::inline STREW_RELEASE::detail {

/// x times what Stirling's formula lacks of log Gamma(x), in powers of 1 / x^2: -1/1680, 1/1260,
/// -1/360 and 1/12.
inline constexpr double stirling_series[] = {-0x1.3813813813814p-11, 0x1.a01a01a01a01ap-11,
                                             -0x1.6c16c16c16c17p-9, 0x1.5555555555555p-4};

/// 15 2^16 times 2^f, for f in [-0.5, 0.5]: a minimax fit, within a relative 1.1e-7 of it.
inline constexpr float weight_series[] = {0x1.45fe76p+10F, 0x1.291bdep+13F, 0x1.aa4bdep+15F,
                                          0x1.cd3a2p+17F,  0x1.4cb5e6p+19F, 0x1.ep+19F};

template <class Real>
struct math_constants;

template <>
struct math_constants<float> {
  static constexpr int fraction_bits = 23;
  static constexpr float exponent_bias = 127;
  static constexpr float epsilon = 0x1p-23F;
  static constexpr float sqrt_half = 0x1.6a09e6p-1F;
  static constexpr float log2_e = 0x1.715476p+0F;
  static constexpr float ln2_high = 0x1.62e43p-1F;
  static constexpr float ln2_low = -0x1.05c61p-29F;
  // Between these two, exp is a normal number.
  static constexpr float exp_min = -0x1.5d589ep+6F;
  static constexpr float exp_max = 0x1.62e42ep+6F;
  static constexpr float log_series[] = {0x1.2ee8c8p-2F, 0x1.997c22p-2F, 0x1.55555cp-1F};
  static constexpr float exp_series[] = {0x1.6d112cp-10F, 0x1.120b9p-7F, 0x1.55551ap-5F,
                                         0x1.5554dcp-3F, 0x1p-1F};
  static constexpr float sin_series[] = {-0x1.2d9b4p-15F, 0x1.465ec4p-9F, -0x1.4abbbap-4F,
                                         0x1.921fb6p-1F};
  static constexpr float cos_series[] = {0x1.db6492p-19F, -0x1.55cb98p-12F, 0x1.03c1eap-6F,
                                         -0x1.3bd3ccp-2F};
};

template <>
struct math_constants<double> {
  static constexpr int fraction_bits = 52;
  static constexpr double exponent_bias = 1023;
  static constexpr double epsilon = 0x1p-52;
  static constexpr double sqrt_half = 0x1.6a09e667f3bcdp-1;
  static constexpr double log2_e = 0x1.71547652b82fep+0;
  static constexpr double ln2_high = 0x1.62e42fefa39efp-1;
  static constexpr double ln2_low = 0x1.abc9e3b39803fp-56;
  static constexpr double exp_min = -0x1.6232bdd7abcd2p+9;
  static constexpr double exp_max = 0x1.62e42fefa39efp+9;
  static constexpr double log_series[] = {
      0x1.2b5f68a50d903p-3, 0x1.39fdcceb4bb45p-3, 0x1.7462b91b8df65p-3, 0x1.c71c62d5e53ep-3,
      0x1.2492492dfd86cp-2, 0x1.9999999995273p-2, 0x1.5555555555558p-1};
  static constexpr double exp_series[] = {
      0x1.af38c67fbb53ep-26, 0x1.28919ccaf9211p-22, 0x1.71de0da24602dp-19, 0x1.a019b8f9792eep-16,
      0x1.a01a01a7c73cp-13,  0x1.6c16c17890eb4p-10, 0x1.11111111109afp-7,  0x1.5555555553d56p-5,
      0x1.5555555555556p-3,  0x1.0000000000001p-1};
  static constexpr double sin_series[] = {
      0x1.e3f38399551bfp-38, -0x1.e30071afc3e59p-30, 0x1.50782fda12d96p-22, -0x1.32d2cce2e5b19p-15,
      0x1.466bc677587f8p-9,  -0x1.4abbce625be41p-4,  0x1.921fb54442d18p-1};
  static constexpr double cos_series[] = {
      -0x1.b2f3eb054afcdp-42, 0x1.f9ce245cada0bp-34, -0x1.a6d1eef479be1p-26, 0x1.e1f5068688d5bp-19,
      -0x1.55d3c7e3cb241p-12, 0x1.03c1f081b5acp-6,   -0x1.3bd3cc9be45dep-2};
};

} // namespace strew::inline STREW_RELEASE::detail
