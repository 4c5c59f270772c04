#pragma once

// All that engine.hpp declares.

#include "strew/engine/expressions.hpp"
#include "strew/engine/indexed.hpp"
#include "strew/engine/indexing.hpp"
#include "strew/engine/masked.hpp"
#include "strew/engine/region.hpp"
#include "strew/engine/sampling.hpp"
#include "strew/engine/sums.hpp"
