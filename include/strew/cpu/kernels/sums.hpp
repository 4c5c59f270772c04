#pragma once

// The kernels that combine elements. The order of every sum depends on shapes and indices alone.

#include "strew/core/reducers.hpp"
#include "strew/cpu/kernels/moves.hpp"

#define STREW_KERNEL_FILE "strew/cpu/kernels/sum.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/reduce.inl"
#include "strew/cpu/simd/for_each_backend.inl"
