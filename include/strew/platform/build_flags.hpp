#pragma once

#include "strew/version.hpp"

// The linker keeps one copy of each inline function. If one object file of a program was built with
// wider -m flags, or with -ffast-math, its copy must not serve the others. So strew's functions
// live in an inline namespace, STREW_BUILD, whose name spells out the flags: build_0100...
// nvcc's --use_fast_math defines no macro, and so cannot be told apart.

// 1 if the argument is a macro defined as 1, else 0.
#define STREW_FLAG(macro) STREW_FLAG_VALUE(macro)
#define STREW_FLAG_VALUE(value) STREW_FLAG_PICK(STREW_FLAG_IS_##value)
#define STREW_FLAG_IS_1 ~, 1
#define STREW_FLAG_PICK(...) STREW_FLAG_SECOND(__VA_ARGS__, 0, ~)
#define STREW_FLAG_SECOND(first, second, ...) second

#define STREW_JOIN(...) STREW_JOIN_EXPANDED(__VA_ARGS__)
#define STREW_JOIN_EXPANDED(a, b, c, d, e) a##b##c##d##e
#define STREW_FLAGS(name, a, b, c, d)                                                              \
  STREW_JOIN(name, STREW_FLAG(a), STREW_FLAG(b), STREW_FLAG(c), STREW_FLAG(d))

// All of strew is in this inline namespace, so that one program can hold two releases: v0_4_0.
#define STREW_RELEASE                                                                              \
  STREW_JOIN(STREW_JOIN(v, STREW_VERSION_MAJOR, _, STREW_VERSION_MINOR, _), STREW_VERSION_PATCH, , \
             , )

// clang-format off
#define STREW_BUILD_0 STREW_JOIN(build_, STREW_FLAG(STREW_COMPILED), , , )
#define STREW_BUILD_1 STREW_FLAGS(STREW_BUILD_0, __FAST_MATH__, __FINITE_MATH_ONLY__, __EXCEPTIONS, __CUDACC__)
#if defined(__x86_64__) || defined(__i386__)
#define STREW_BUILD_2 STREW_FLAGS(STREW_BUILD_1, __SSE2__, __SSE2_MATH__, __SSE3__, __SSSE3__)
#define STREW_BUILD_3 STREW_FLAGS(STREW_BUILD_2, __SSE4_1__, __SSE4_2__, __POPCNT__, __AVX__)
#define STREW_BUILD_4 STREW_FLAGS(STREW_BUILD_3, __AVX2__, __FMA__, __F16C__, __MOVBE__)
#define STREW_BUILD_5 STREW_FLAGS(STREW_BUILD_4, __BMI__, __BMI2__, __LZCNT__, __GFNI__)
#define STREW_BUILD_6 STREW_FLAGS(STREW_BUILD_5, __SSE4A__, __TBM__, __FMA4__, __XOP__)
#define STREW_BUILD_7 STREW_FLAGS(STREW_BUILD_6, __AVX512F__, __AVX512VL__, __AVX512BW__, __AVX512DQ__)
#define STREW_BUILD_8 STREW_FLAGS(STREW_BUILD_7, __AVX512CD__, __AVX512VPOPCNTDQ__, __AVX512BITALG__, __AVX512BF16__)
#define STREW_BUILD_HOST STREW_FLAGS(STREW_BUILD_8, __AVX512VBMI__, __AVX512VBMI2__, __AVX512FP16__, __APX_F__)
#else
#define STREW_BUILD_HOST STREW_FLAGS(STREW_BUILD_1, __ARM_FEATURE_SVE, __ARM_FEATURE_SVE2, __ARM_FEATURE_SHA3, __ARM_FEATURE_ATOMICS)
#endif

// nvcc adds its kind of default stream, and the first 24 of the GPUs that it builds for.
#ifdef __CUDA_ARCH_LIST__
#define STREW_JOIN_LIST(...) STREW_JOIN_FIRST(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , )
#define STREW_JOIN_FIRST(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, ...) \
  a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t##u##v##w##x
#define STREW_BUILD STREW_JOIN(STREW_BUILD_HOST, STREW_FLAG(CUDA_API_PER_THREAD_DEFAULT_STREAM), _sm, STREW_JOIN_LIST(__CUDA_ARCH_LIST__), )
#else
#define STREW_BUILD STREW_BUILD_HOST
#endif
// clang-format on
