#pragma once

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Each has a `law` in laws/.
enum class distribution {
  bernoulli,
  normal,
  log_normal,
  uniform,
  exponential,
  truncated_normal,
  randint,
  randint_between,
  dropout,
  poisson,
  binomial,
  gamma,
  beta,
  end, // of this list
};

/// The values that a parameter may have, taken alone.
enum class allowed { anything, finite, not_negative, positive, probability, count };

struct parameter_rule {
  const char* name;
  allowed values;
  /// Whether it is the op's own input, which may be the destination itself.
  bool is_input = false;
};

inline constexpr int max_parameters = 4;
/// The most numbers that a law prepares from them.
inline constexpr int max_prepared = 11;

} // namespace strew::inline STREW_RELEASE::detail
