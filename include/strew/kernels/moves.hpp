#pragma once

// The kernels that move or add elements. Each fragment is written once and compiled for every
// backend. Kernels never throw or allocate.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "strew/core/block.hpp"
#include "strew/core/element.hpp"
#include "strew/core/layout.hpp"
#include "strew/core/list.hpp"
#include "strew/kernels/tiling.hpp"
#include "strew/simd/backend.hpp"

#define STREW_KERNEL_FILE "strew/kernels/copy.inl"
#include "strew/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/kernels/masked.inl"
#include "strew/simd/for_each_backend.inl"
#define STREW_KERNEL_FILE "strew/kernels/indexed.inl"
#include "strew/simd/for_each_backend.inl"
