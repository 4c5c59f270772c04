#pragma once

#include "strew/platform/config.hpp"

// strew needs only the concepts of <ranges>, which these two must declare as well. The views would
// take up a tenth of the compile time that strew::compiled leaves.
#ifdef STREW_COMPILED
#include <algorithm>
#include <span>
#else
#include <ranges>
#endif
