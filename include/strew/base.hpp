#pragma once

// strew without xtensor: views, generators, and the in-place and `into` forms of every op.

#include "strew/core/executor.hpp"
#include "strew/ops/at.hpp"
#include "strew/ops/bernoulli.hpp"
#include "strew/ops/diagonal_scatter.hpp"
#include "strew/ops/gradients.hpp"
#include "strew/ops/index_add.hpp"
#include "strew/ops/index_copy.hpp"
#include "strew/ops/index_fill.hpp"
#include "strew/ops/index_get.hpp"
#include "strew/ops/index_put.hpp"
#include "strew/ops/index_reduce.hpp"
#include "strew/ops/index_select.hpp"
#include "strew/ops/into.hpp"
#include "strew/ops/log_normal.hpp"
#include "strew/ops/masked_fill.hpp"
#include "strew/ops/masked_scatter.hpp"
#include "strew/ops/masked_select.hpp"
#include "strew/ops/nonzero.hpp"
#include "strew/ops/normal.hpp"
#include "strew/ops/process.hpp"
#include "strew/ops/put_along_axis.hpp"
#include "strew/ops/select_scatter.hpp"
#include "strew/ops/slice_scatter.hpp"
#include "strew/ops/take_along_axis.hpp"
#include "strew/ops/tensor_scatter.hpp"
#include "strew/ops/uniform.hpp"
#include "strew/ops/views.hpp"
#include "strew/version.hpp"

// For INFINITY, the usual value to mask with.
#include <cmath>
