#pragma once

// A missing file, because compilers go on after an #error and bury it under hundreds of others.
#if __cplusplus < 202002L
#include "strew needs C++20: compile with -std=c++20 or later"
#endif

#include <cstddef>
#include <cstdint>

#include "strew/platform/build_flags.hpp"

// Types that cross object files live outside the STREW_BUILD namespace. Their members are always
// inlined, so that the linker cannot pick a copy that was built for another CPU.
#define STREW_INLINE [[gnu::always_inline]] inline
#define STREW_INLINE_LAMBDA __attribute__((always_inline))

// STREW_NOINLINE is for code that several callers share: each copy of it would cost every user
// compile time. STREW_COLD is for code that seldom runs, which is then built for size. On a GPU, a
// call would push its arguments out of the registers.
#ifdef __CUDA_ARCH__
#define STREW_NOINLINE
#define STREW_COLD
#else
#define STREW_NOINLINE [[gnu::noinline]]
#define STREW_COLD [[gnu::cold, gnu::noinline]]
#endif

// For code that a GPU runs too. It may call no function of the standard library but memcpy.
#ifdef __CUDACC__
#define STREW_ANYWHERE __host__ __device__
// Before such a template, if the host also calls it with types that a GPU cannot use.
#define STREW_ALSO_HOST_TYPES _Pragma("nv_exec_check_disable")
#else
#define STREW_ANYWHERE
#define STREW_ALSO_HOST_TYPES
#endif

// Before a loop: unroll it this many times, or on a GPU wholly. nvcc's host side knows neither.
#define STREW_PRAGMA(text) _Pragma(#text)
#if defined(__CUDA_ARCH__)
#define STREW_UNROLL(times) STREW_PRAGMA(unroll)
#elif defined(__CUDACC__)
#define STREW_UNROLL(times)
#else
#define STREW_UNROLL(times) STREW_PRAGMA(GCC unroll times)
#endif

// Before a loop of fixed length whose turns do not touch each other's memory. At -O2, GCC
// vectorises no other, and then leaves the vectors rolled up.
#if defined(__clang__) || defined(__CUDACC__)
#define STREW_INDEPENDENT_TURNS
#define STREW_UNROLL_VECTORS
#else
#define STREW_UNROLL_VECTORS STREW_UNROLL(8)
#define STREW_INDEPENDENT_TURNS STREW_PRAGMA(GCC ivdep)
#endif

// One copy for the whole process, even among libraries built with -fvisibility=hidden. Windows has
// no such thing: each DLL keeps its own.
#ifdef _WIN32
#define STREW_PROCESS_WIDE
#else
#define STREW_PROCESS_WIDE __attribute__((visibility("default")))
#endif

// An invariant of strew's own, never a check of input. The debug and sanitizer presets turn it on.
#ifdef STREW_CHECK_INVARIANTS
#include <cassert>
#define STREW_ASSERT(condition) assert(condition)
#else
#define STREW_ASSERT(condition) static_cast<void>(0)
#endif

namespace strew::inline STREW_RELEASE::detail {

/// The types that reach a user's hands. This namespace has no functions, so an unqualified call
/// with such an argument cannot find one of strew's inner ones.
namespace no_adl {}
using namespace no_adl;

/// Every extent, stride, index and count.
using isize = std::int64_t;

inline constexpr int max_rank = 16;
inline constexpr isize isize_max = INT64_MAX;
inline constexpr isize isize_min = INT64_MIN;

template <class T>
inline constexpr isize size_of = static_cast<isize>(sizeof(T));

/// `value`, which the compiler must now hold in a register by itself. It would otherwise fetch
/// neighbouring numbers as one vector, and stall if they were just stored one by one.
STREW_INLINE isize unvectorised(isize value) {
  asm("" : "+r"(value));
  return value;
}

/// Makes the compiler store `object` before this, and load it again where it is next used.
template <class T>
STREW_INLINE void keep_in_memory(T& object) {
  asm("" : "+m"(object));
}

/// For a static_assert that fails only when its template is used.
template <class>
inline constexpr bool never = false;

} // namespace strew::inline STREW_RELEASE::detail
