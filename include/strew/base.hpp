#pragma once

// strew without xtensor: views, generators, and the in-place and `into` forms of every op.

#include "strew/platform/hide_macros.inl"

#include "strew/core/executor.hpp"
#include "strew/ops/at.hpp"
#include "strew/ops/bernoulli.hpp"
#include "strew/ops/bit_generator.hpp"
#include "strew/ops/diagonal_scatter.hpp"
#include "strew/ops/dropout.hpp"
#include "strew/ops/exponential.hpp"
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
#include "strew/ops/multinomial.hpp"
#include "strew/ops/nonzero.hpp"
#include "strew/ops/normal.hpp"
#include "strew/ops/process.hpp"
#include "strew/ops/put_along_axis.hpp"
#include "strew/ops/randint.hpp"
#include "strew/ops/randperm.hpp"
#include "strew/ops/select_scatter.hpp"
#include "strew/ops/shard.hpp"
#include "strew/ops/slice_scatter.hpp"
#include "strew/ops/take_along_axis.hpp"
#include "strew/ops/tensor_scatter.hpp"
#include "strew/ops/truncated_normal.hpp"
#include "strew/ops/uniform.hpp"
#include "strew/ops/views.hpp"
#include "strew/random/generator_text.hpp"
#include "strew/version.hpp"

// For INFINITY, the usual value to mask with.
#include <cmath>

#include "strew/platform/restore_macros.inl"
