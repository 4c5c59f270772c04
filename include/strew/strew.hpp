#pragma once

// All of strew on the CPU but the opt-in headers of interop/ and parallel/.

#include "strew/platform/hide_macros.inl"

#include "strew/base.hpp"
#include "strew/interop/xtensor_expression.hpp"
#include "strew/interop/xtensor_operators.hpp"
#include "strew/interop/xtensor_results.hpp"

#include "strew/platform/restore_macros.inl"
