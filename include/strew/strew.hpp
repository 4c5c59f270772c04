#pragma once

// All of strew on the CPU but the opt-in headers of interop/ and parallel/.

#include "strew/base.hpp"
#include "strew/interop/xtensor_expression.hpp"
#include "strew/interop/xtensor_results.hpp"
