#pragma once

// The distributions for one lane, in `scalar`. A vector backend includes formulas.inl once more.

#include "strew/core/one_lane.hpp"
#include "strew/core/scalar.hpp"
#include "strew/random/distribution.hpp"
#include "strew/random/math_constants.hpp"
#include "strew/random/stream.hpp"

#include <algorithm>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::scalar {
#include "strew/random/formulas.inl"
} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::scalar
