#pragma once

// strew on the GPU, over base.hpp: the same ops and view functions, on the tensors of strew::cuda.

#include "strew/platform/hide_macros.inl"

#include "strew/base.hpp"
#include "strew/cuda/device.hpp"
#include "strew/cuda/generator.hpp"
#include "strew/cuda/loops/blend_loop.hpp"
#include "strew/cuda/loops/categories.hpp"
#include "strew/cuda/loops/dirichlet.hpp"
#include "strew/cuda/loops/indexed_loop.hpp"
#include "strew/cuda/loops/masked_loop.hpp"
#include "strew/cuda/loops/nonzero_loop.hpp"
#include "strew/cuda/loops/sampling_loop.hpp"
#include "strew/cuda/loops/sum_loop.hpp"
#include "strew/cuda/loops/tokens.hpp"
#include "strew/cuda/loops/top_k.hpp"
#include "strew/cuda/stream_scope.hpp"
#include "strew/cuda/tensor.hpp"

#include "strew/platform/restore_macros.inl"
