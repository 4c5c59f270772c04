#pragma once

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Each has a `law` in laws/.
enum class distribution { bernoulli, normal, log_normal, uniform };

/// The values that a parameter may have.
enum class allowed { finite, not_negative, positive, probability };

struct parameter_rule {
  const char* name;
  allowed values;
};

inline constexpr int max_parameters = 4;

} // namespace strew::inline STREW_RELEASE::detail
