#pragma once

// Leaves out the AVX-512 backend, for a slow build on a machine that could not run it.

#include "../../../../../../include/strew/platform/cpu_features.hpp"

#undef STREW_HAS_AVX512
