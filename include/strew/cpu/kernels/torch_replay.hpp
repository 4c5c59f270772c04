#pragma once

// The kernels that replay PyTorch's generators.

#include "strew/cpu/kernels/choices.hpp"
#include "strew/random/torch_generator.hpp"

#define STREW_KERNEL_FILE "strew/cpu/kernels/torch_draws.inl"
#include "strew/cpu/simd/for_each_backend.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/torch_replay.inl"
#include "strew/cpu/simd/for_each_backend.inl"
