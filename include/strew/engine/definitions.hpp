#pragma once

// All that engine.hpp declares.

#include "strew/engine/gradients.hpp"
#include "strew/engine/indexed.hpp"
#include "strew/engine/input_steps.hpp"
#include "strew/engine/masked.hpp"
#include "strew/engine/region.hpp"
#include "strew/engine/sampling.hpp"
#include "strew/engine/selection.hpp"
