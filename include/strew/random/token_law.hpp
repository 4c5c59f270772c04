#pragma once

// What `categorical` and `softmax` make of a row of logits, on any device. docs/stream.md gives the
// same definition in words. A cut is the least logit that stays, and all sums are of integers, so a
// device may find them in any order.

#include "strew/core/options.hpp"
#include "strew/core/ranking.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// With more, the sum of a row's weights could overflow.
inline constexpr isize most_logits = isize{1} << 24;

/// A logit's distance from the greatest is `logit * factor + offset`, and `rate` times that is the
/// logarithm of its weight.
template <class Real>
struct logit_scale {
  Real factor;
  Real offset;
  Real rate;
};

namespace one_lane {
#include "strew/random/token_weights.inl"
} // namespace one_lane

template <class Real>
using key_of = std::make_signed_t<bits_of<Real>>;

/// The key of infinity. A NaN's is greater.
template <class Real>
inline constexpr auto infinite_key =
    static_cast<key_of<Real>>(sizeof(Real) == 4 ? 0x7F800000 : 0x7FF0000000000000);

/// An integer in the order of the logits.
template <class Real>
STREW_INLINE STREW_ANYWHERE key_of<Real> logit_key(Real logit) {
  using key = key_of<Real>;
  return one_lane::rank_key<key, ranked_as::real>(one_lane::opaque(__builtin_bit_cast(key, logit)),
                                                  infinite_key<Real>, 0);
}

template <class Real>
STREW_INLINE STREW_ANYWHERE Real logit_with(key_of<Real> key) {
  return __builtin_bit_cast(Real, key < 0 ? -key | ~greatest_key<key_of<Real>> : key);
}

/// Whether a row whose greatest key this is has a law.
template <class Real>
STREW_ANYWHERE bool is_drawable(key_of<Real> greatest) {
  return -infinite_key<Real> < greatest && greatest < infinite_key<Real>;
}

/// The law of a row, but for the cuts that need its other logits.
template <class Real>
class token_law {
public:
  STREW_ANYWHERE token_law(Real greatest_logit, const sampling_options& options)
      : is_greedy(logit_key(options.temperature) == 0), greatest(greatest_logit), floor(greatest),
        likely(greatest), top_p_(is_greedy ? 1 : options.top_p) {
    const double temperature = is_greedy ? 1 : options.temperature;
    const double factor = factor_for(temperature);
    const double rate = one_lane::divide(single ? math_constants<double>::log2_e : 1,
                                         one_lane::multiply(temperature, factor));
    scale.factor = static_cast<Real>(factor);
    const Real offset = one_lane::multiply(-greatest, scale.factor);
    scale.offset =
        is_subnormal(offset) ? 0 : offset; // which would make each weight many times as slow
    scale.rate = rate < least_rate ? 0 : ieee::convert<Real>(rate < most_rate ? rate : most_rate);
    if (!is_greedy) {
      floor = likely = least_within(temperature, single ? -69 : -690);
      if (options.min_p > (single ? 0x1p-99 : 0x1p-995)) {
        likely = least_within(temperature, one_lane::math<double>::log(options.min_p));
      }
    }
  }

  /// A weight, as the whole number that draws count in.
  STREW_INLINE STREW_ANYWHERE std::uint64_t units_of(Real logit) const {
    return units_in(one_lane::weight_of<Real>(logit, scale));
  }

  STREW_INLINE STREW_ANYWHERE static std::uint64_t units_in(Real weight) {
    one_lane::weight_sum<Real> one;
    one.take(weight);
    return one.total(1);
  }

  STREW_ANYWHERE bool has_top_p() const { return top_p_ < 1; }

  /// Whether a draw ignores `top_p`, and tries again if that cuts its token. It then needs no sort.
  STREW_ANYWHERE bool rejects() const { return has_top_p() && top_p_ >= 0.5; }

  /// `top_p` keeps a logit if the greater ones have fewer units than this.
  STREW_ANYWHERE std::uint64_t limit_of(std::uint64_t total) const {
    const auto kept = static_cast<std::uint64_t>(static_cast<std::int64_t>(top_p_ * 0x1p63)) << 1;
    return kept == 0 ? 1 : total - share_of(total, 0 - kept); // rounds up
  }

  /// The draw takes the first token with which the units of the row so far exceed this.
  STREW_ANYWHERE static std::uint64_t target_of(std::uint64_t total,
                                                const one_lane::philox_source& source,
                                                std::uint64_t position, std::uint32_t attempt) {
    return share_of(total, source.extra(retry_domain(domain::token, attempt), position));
  }

  /// What turns a weight into a probability.
  STREW_ANYWHERE static Real inverse_of(std::uint64_t total) {
    // In halves, as not every CPU converts 64 bits without a sign in one rounding.
    const double sum =
        one_lane::fused(static_cast<double>(static_cast<std::uint32_t>(total >> 32)), 0x1p32,
                        static_cast<double>(static_cast<std::uint32_t>(total)));
    return ieee::convert<Real>(one_lane::divide(0x1p20, sum));
  }

  /// Each try stands with a chance of 1/2 or more. After these, the first greatest logit is taken.
  static constexpr std::uint32_t most_tries = 64;

  bool is_greedy;
  Real greatest;
  /// Below this, a weight counts as 0.
  Real floor;
  /// The cut of `min_p`.
  Real likely;
  logit_scale<Real> scale;

private:
  static constexpr bool single = sizeof(Real) == 4;
  static constexpr double least_rate = single ? 0x1p-120 : 0;
  static constexpr double most_rate = single ? 0x1p100 : 0x1p900;

  STREW_ANYWHERE static bool is_subnormal(Real value) {
    return (__builtin_bit_cast(key_of<Real>, value) & infinite_key<Real>) == 0;
  }

  STREW_ANYWHERE static std::uint64_t share_of(std::uint64_t total, std::uint64_t fraction) {
    return one_lane::law<distribution::randint>::sample<std::uint64_t, std::uint64_t>(fraction,
                                                                                      total, 0)
        .value;
  }

  /// A power of two that keeps distances and the rate in range, at any temperature.
  STREW_ANYWHERE double factor_for(double temperature) const {
    constexpr double extreme = single ? 0x1p60 : 0x1p500;
    constexpr double tiny = single ? 0x1p-20 : 0x1p-400;
    if (temperature > extreme) {
      return single ? 0x1p-64 : 0x1p-512;
    }
    const bool is_near_zero = -tiny < greatest && greatest < tiny;
    constexpr double lift = single ? 0x1p64 : 0x1p600;
    return temperature < 1 / extreme && is_near_zero ? lift : 1;
  }

  /// The least logit whose weight, over the greatest's, has at least this logarithm.
  STREW_ANYWHERE Real least_within(double temperature, double logarithm) const {
    using reals = one_lane::values_of<Real>;
    using doubles = one_lane::values_of<double>;
    double cut = one_lane::fused(temperature, logarithm, double{greatest});
    if (doubles::is_within_range(cut) &&
        one_lane::fused(temperature, logarithm, one_lane::add(double{greatest}, -cut)) > 0) {
      cut = doubles::above(cut);
    }
    return ieee::convert<Real>(reals::at_least(reals::within_range(cut)));
  }

  double top_p_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
