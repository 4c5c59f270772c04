#pragma once

// The kernels that write a result once, and past the cache if it is large.

#include "strew/cpu/kernels/copies.hpp"

#define STREW_KERNEL_FILE "strew/cpu/kernels/merge.inl"
#include "strew/cpu/simd/for_all_backends.inl"

#define STREW_KERNEL_FILE "strew/cpu/kernels/stream.inl"
#include "strew/cpu/simd/for_each_backend.inl"
