#pragma once

// Which vector backend a file gets, and how to compile functions for it without -m flags.

#include "strew/platform/config.hpp"

// nvcc cannot parse the vector backends, and strew::compiled has them in its library.
#if defined(__NVCC__) || defined(STREW_COMPILED)
#elif defined(__x86_64__)
#define STREW_HAS_AVX2
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define STREW_HAS_NEON
#endif

#ifdef STREW_HAS_AVX2

#if defined(__clang__) || defined(_IMMINTRIN_H_INCLUDED)
#include <immintrin.h>
#else
// All of GCC's <immintrin.h> would add a tenth to the compile time of a small program, and break
// its target. The parts insist on this macro.
#include <smmintrin.h>
#define _IMMINTRIN_H_INCLUDED // NOLINT(bugprone-reserved-identifier)
#include <avxintrin.h>

#include <avx2intrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#undef _IMMINTRIN_H_INCLUDED
#endif

// Every CPU with AVX2, FMA and BMI2 also has the other features named here.
// clang-format off
#ifdef __clang__
#define STREW_TARGET_PUSH _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,f16c,bmi,bmi2,popcnt\"))), apply_to = function)")
#define STREW_TARGET_POP _Pragma("clang attribute pop")
#else
#define STREW_TARGET_PUSH _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,f16c,bmi,bmi2,popcnt\")")
#define STREW_TARGET_POP _Pragma("GCC pop_options")
#endif
// clang-format on

#elif defined(STREW_HAS_NEON)
#include <arm_neon.h>
#define STREW_TARGET_PUSH
#define STREW_TARGET_POP
#endif

// For a function that calls a user's own. It leaves out FMA, with which a compiler would fuse that
// function's a * b + c, and so change its values.
#if defined(__x86_64__) && !defined(__NVCC__)
#define STREW_WIDE_UNFUSED __attribute__((target("avx2")))
#else
#define STREW_WIDE_UNFUSED
#endif

// Around the vector backend's code. The pragmas come last: from GCC 14 on, whatever follows them in
// a macro is lost.
// clang-format off
#ifdef STREW_TARGET_PUSH
#define STREW_SIMD_BEGIN namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::simd { STREW_TARGET_PUSH
#define STREW_SIMD_END } STREW_TARGET_POP
#endif
// clang-format on

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline bool cpu_runs_simd() {
#if defined(STREW_HAS_AVX2)
  __builtin_cpu_init(); // in case a static constructor gets here first
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
#elif defined(STREW_HAS_NEON)
  return true; // it is part of every AArch64 CPU
#else
  return false;
#endif
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
