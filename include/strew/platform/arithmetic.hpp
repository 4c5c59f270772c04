#pragma once

// Floating-point operations that round once, as IEEE 754 says, also where the plain ones do not:
// x87 registers keep extra bits, MinGW's fma rounds twice, and nvcc fuses and approximates. They
// use builtins, as <cmath> is slow to compile.

#include "strew/platform/config.hpp"

#ifdef __MINGW32__
#include "strew/platform/software_fma.hpp"
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::ieee {

#ifdef __CUDA_ARCH__

// These intrinsics keep their rounding under --use_fast_math.
inline STREW_ANYWHERE float add(float a, float b) { return __fadd_rn(a, b); }
inline STREW_ANYWHERE double add(double a, double b) { return __dadd_rn(a, b); }
inline STREW_ANYWHERE float multiply(float a, float b) { return __fmul_rn(a, b); }
inline STREW_ANYWHERE double multiply(double a, double b) { return __dmul_rn(a, b); }
inline STREW_ANYWHERE float divide(float a, float b) { return __fdiv_rn(a, b); }
inline STREW_ANYWHERE double divide(double a, double b) { return __ddiv_rn(a, b); }
inline STREW_ANYWHERE float square_root(float a) { return __fsqrt_rn(a); }
inline STREW_ANYWHERE double square_root(double a) { return __dsqrt_rn(a); }
inline STREW_ANYWHERE float fused(float a, float b, float c) { return __fmaf_rn(a, b, c); }
inline STREW_ANYWHERE double fused(double a, double b, double c) { return __fma_rn(a, b, c); }

#endif

/// `operation(a, b)`, with no more precision than `Real` has.
template <class Real, class Operation>
STREW_INLINE Real rounded_once(Real a, Real b, Operation operation) {
#if defined(__i386__) && !defined(__SSE2_MATH__)
  // Rounding to 64 bits and then to 24 is harmless, but to 64 and then to 53 is not.
  std::uint16_t before = 0;
  asm volatile("fnstcw %0" : "=m"(before));
  const auto control =
      static_cast<std::uint16_t>(sizeof(Real) == 8 ? (before & 0xFCFF) | 0x200 : before);
  asm volatile("fldcw %2" : "+m"(a), "+m"(b) : "m"(control));
  Real result = operation(a, b);
  asm volatile("fldcw %1" : "+m"(result) : "m"(before));
  return result;
#else
  return operation(a, b);
#endif
}

template <class Real>
STREW_INLINE Real add(Real a, Real b) {
  return rounded_once(a, b, [](Real x, Real y) { return x + y; });
}

template <class Real>
STREW_INLINE Real multiply(Real a, Real b) {
  return rounded_once(a, b, [](Real x, Real y) { return x * y; });
}

template <class Real>
STREW_INLINE Real divide(Real a, Real b) {
  return rounded_once(a, b, [](Real x, Real y) { return x / y; });
}

template <class Real>
STREW_INLINE Real square_root(Real a) {
  return rounded_once(a, a, [](Real x, Real /*unused*/) {
    if constexpr (sizeof(Real) == 4) {
      return __builtin_sqrtf(x);
    } else {
      return __builtin_sqrt(x);
    }
  });
}

/// a * b + c.
template <class Real>
STREW_INLINE Real fused(Real a, Real b, Real c) {
#ifdef __MINGW32__
  return software_fma(a, b, c);
#else
  if constexpr (sizeof(Real) == 4) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
#endif
}

template <class Real>
STREW_INLINE STREW_ANYWHERE Real round_down(Real a) {
#ifdef __CUDA_ARCH__
  return ::floor(a);
#else
  if constexpr (sizeof(Real) == 4) {
    return __builtin_floorf(a);
  } else {
    return __builtin_floor(a);
  }
#endif
}

/// A product that the compiler must not fuse with the sum that it goes into.
template <class Real>
STREW_INLINE STREW_ANYWHERE Real unfused(Real product) {
#ifndef __CUDA_ARCH__
  asm("" : "+m"(product));
#endif
  return product;
}

/// Converts an integer or a wider float.
template <class Real, class From>
STREW_INLINE STREW_ANYWHERE Real convert(From value) {
  auto result = static_cast<Real>(value);
#if defined(__i386__) && !defined(__SSE2_MATH__)
  asm("" : "+m"(result));
#endif
  return result;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::ieee

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

STREW_ANYWHERE inline void multiply_wide(std::uint32_t a, std::uint32_t b, std::uint32_t& high,
                                         std::uint32_t& low) {
#ifdef __CUDA_ARCH__
  high = __umulhi(a, b);
  low = a * b;
#else
  const std::uint64_t product = std::uint64_t{a} * b;
  high = static_cast<std::uint32_t>(product >> 32);
  low = static_cast<std::uint32_t>(product);
#endif
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
