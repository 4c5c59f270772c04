#pragma once

// Which vector backends a file gets, and how to compile functions for them without -m flags. All
// kernels are compiled in the namespace `simd`, and the samplers once more in `wide`.

#include "strew/platform/config.hpp"

// nvcc cannot parse the vector backends, and strew::compiled has them in its library.
#if defined(__CUDACC__) || defined(STREW_COMPILED)
#elif defined(__x86_64__)
#define STREW_HAS_AVX2
#define STREW_HAS_AVX512
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define STREW_HAS_NEON
#include <arm_neon.h>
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
#include <avx512fintrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#undef _IMMINTRIN_H_INCLUDED
#endif

// clang-format off
#ifdef __clang__
#define STREW_TARGET_PUSH(features) STREW_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define STREW_TARGET_POP STREW_PRAGMA(clang attribute pop)
#else
#define STREW_TARGET_PUSH(features) STREW_PRAGMA(GCC push_options) STREW_PRAGMA(GCC target(features))
#define STREW_TARGET_POP STREW_PRAGMA(GCC pop_options)
#endif

#elif defined(STREW_HAS_NEON)
#define STREW_TARGET_PUSH(features)
#define STREW_TARGET_POP
#endif

// These versions of Clang have a feature for registers of 512 bits, which a build may have turned off.
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 20 && !defined(__apple_build_version__)
#define STREW_WIDE_REGISTERS "evex512,"
#else
#define STREW_WIDE_REGISTERS
#endif

// Around a vector backend's code. The pragmas come last: from GCC 14 on, whatever follows them in a
// macro is lost. Every CPU that `cpu_runs_simd` accepts has all the features named here.
#ifdef STREW_TARGET_PUSH
#define STREW_SIMD_BEGIN namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::simd { STREW_TARGET_PUSH("avx2,fma,f16c,bmi,bmi2,popcnt")
#define STREW_WIDE_BEGIN namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::wide { STREW_TARGET_PUSH(STREW_WIDE_REGISTERS "avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,f16c,bmi,bmi2,popcnt")
#define STREW_SIMD_END } STREW_TARGET_POP
#endif
// clang-format on

// For a function that calls a user's own. It leaves out FMA, with which a compiler would fuse that
// function's a * b + c, and so change its values.
#if defined(__x86_64__) && !defined(__CUDACC__)
#define STREW_UNFUSED_AVX2 __attribute__((target("avx2")))
#else
#define STREW_UNFUSED_AVX2
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline bool cpu_runs_simd() {
#if defined(STREW_HAS_AVX2)
  __builtin_cpu_init(); // in case a static constructor gets here first
  // Clang 14's builtin does not know F16C, and <cpuid.h> clashes with Windows' <intrin.h>.
  unsigned leaf = 1;
  unsigned features = 0;
  asm("cpuid" : "+a"(leaf), "+c"(features) : : "ebx", "edx");
  const bool has_f16c = (features >> 29 & 1U) != 0;
  // A hypervisor may hide any one of them.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("avx") &&
         __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && has_f16c;
#elif defined(STREW_TARGET_PUSH)
  return true; // NEON is part of every AArch64 CPU
#else
  return false;
#endif
}

inline bool cpu_runs_wide() {
#ifdef STREW_HAS_AVX512
  return cpu_runs_simd() && __builtin_cpu_supports("avx512f") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

/// The bytes of the largest cache that one core uses, or 0 if that is not known. The C library
/// would add up those of all the dies of an AMD socket.
inline isize largest_cache() {
  isize largest = 0;
#ifdef STREW_HAS_AVX2
  for (unsigned cache = 0; cache < 6; ++cache) {
    unsigned type = __builtin_cpu_is("amd") ? 0x8000001D : 4;
    unsigned shape = 0;
    unsigned sets = cache;
    asm("cpuid" : "+a"(type), "=b"(shape), "+c"(sets) : : "edx");
    const isize set_bytes =
        isize{(shape >> 22) + 1} * ((shape >> 12 & 0x3FF) + 1) * ((shape & 0xFFF) + 1);
    if ((type & 31) != 0 && set_bytes * (sets + 1) > largest) {
      largest = set_bytes * (sets + 1);
    }
  }
#endif
  return largest;
}

/// Intel's first CPUs with AVX-512, which lack VBMI2, lower their clock for it, and so slow down
/// the code around a call.
inline bool cpu_prefers_wide() {
#ifdef STREW_HAS_AVX512
  return cpu_runs_wide() && __builtin_cpu_supports("avx512vbmi2");
#else
  return false;
#endif
}

} // namespace
