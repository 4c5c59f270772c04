#pragma once

#include <cstdlib>
#include <string_view>

#include "strew/core/error.hpp"
#include "strew/simd/scalar.hpp"

// nvcc cannot parse the vector backends.
#if defined(__x86_64__) && !defined(__NVCC__)
#include "strew/simd/avx2.hpp"
#elif defined(__aarch64__) && !defined(__AARCH64EB__) && !defined(__NVCC__)
#include "strew/simd/neon.hpp"
#else
namespace strew::detail::inline STREW_BUILD {
namespace simd = scalar;
inline bool cpu_runs_simd() { return false; }
} // namespace strew::detail::inline STREW_BUILD
#endif

/// The named kernel of the active backend, as a function pointer. Kernels are chosen one by one,
/// not from a table, so that a file compiles only those that it uses.
#define STREW_KERNEL(...)                                                                          \
  (::strew::detail::uses_simd() ? &::strew::detail::simd::__VA_ARGS__                              \
                                : &::strew::detail::scalar::__VA_ARGS__)

namespace strew {
namespace detail::inline STREW_BUILD {

/// `forced` is the value of STREW_BACKEND, if any.
[[gnu::cold]] inline bool choose_simd(const char* forced) {
  const std::string_view name = forced == nullptr ? "" : forced;
  const bool available = cpu_runs_simd();
  if (!name.empty() && name != scalar::backend_name && !(available && name == simd::backend_name)) {
    fail(error::invalid_argument, "STREW_BACKEND",
         "\"{}\" is not a backend that this CPU runs; use scalar{}{}",
         {forced, available ? " or " : "", available ? simd::backend_name : ""});
  }
  return available && name != scalar::backend_name;
}

/// Writable, so that one test process can compare the backends.
inline bool& uses_simd() {
  static bool chosen = choose_simd(std::getenv("STREW_BACKEND"));
  return chosen;
}

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// The kernels in use: "scalar", "avx2" or "neon". The environment variable STREW_BACKEND forces
/// one.
///
///     std::cout << strew::active_backend();
inline std::string_view active_backend() {
  return detail::uses_simd() ? detail::simd::backend_name : detail::scalar::backend_name;
}

} // namespace STREW_BUILD
} // namespace strew
