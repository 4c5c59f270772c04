#pragma once

#include "strew/core/error.hpp"
#include "strew/cpu/simd/avx2.hpp"
#include "strew/cpu/simd/avx512.hpp"
#include "strew/cpu/simd/neon.hpp"
#include "strew/cpu/simd/one_lane.hpp"

#include <cstdlib>
#include <cstring>

/// The named kernel of the active backend, as a function pointer. Kernels are chosen one by one,
/// not from a table, so that a file compiles only those that it uses.
#define STREW_KERNEL(...)                                                                          \
  (::strew::detail::uses_simd() ? &::strew::detail::simd::__VA_ARGS__                              \
                                : &::strew::detail::one_lane::__VA_ARGS__)

/// The same for a kernel that AVX-512 has too.
#define STREW_WIDE_KERNEL(...)                                                                     \
  (::strew::detail::uses_wide() ? &::strew::detail::wide::__VA_ARGS__ : STREW_KERNEL(__VA_ARGS__))

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// `refused` stands for a STREW_BACKEND that cannot be had, which makes every op fail.
enum class backend { refused, one_lane, simd, wide };

#ifndef STREW_SIMD_BEGIN
namespace simd = one_lane;
#endif
#ifndef STREW_HAS_AVX512
namespace wide = simd;
#endif

inline const char* name_of(backend kernels) {
#if defined(STREW_HAS_AVX2)
  static constexpr const char* names[] = {"", "scalar", "avx2", "avx512"};
#else
  static constexpr const char* names[] = {"", "scalar", "neon", ""};
#endif
  return names[static_cast<int>(kernels)];
}

inline bool cpu_runs(backend kernels) {
  return kernels == backend::one_lane ||
         (kernels == backend::simd ? cpu_runs_simd() : cpu_runs_wide());
}

/// `forced` is the value of STREW_BACKEND, if any.
STREW_COLD inline backend choose_backend(const char* forced) {
  for (const backend kernels : {backend::wide, backend::simd, backend::one_lane}) {
    const bool is_wanted = forced == nullptr || *forced == '\0'
                               ? kernels != backend::wide || cpu_prefers_wide()
                               : std::strcmp(forced, name_of(kernels)) == 0;
    if (is_wanted && cpu_runs(kernels)) {
      return kernels;
    }
  }
  return backend::refused;
}

/// Writable, so that one process can compare the backends.
inline backend& chosen_backend() {
  static backend chosen = choose_backend(std::getenv("STREW_BACKEND"));
  return chosen;
}

inline bool uses_simd() { return chosen_backend() >= backend::simd; }
inline bool uses_wide() { return chosen_backend() == backend::wide; }

STREW_COLD inline bool refuse_backend() {
  const char* forced = std::getenv("STREW_BACKEND");
  message_text others;
  for (const backend kernels : {backend::simd, backend::wide}) {
    if (cpu_runs(kernels)) {
      append(others, " or ");
      append(others, name_of(kernels));
    }
  }
  return fail(error_kind::invalid_argument, "STREW_BACKEND",
              "\"{}\" is not a backend that this CPU runs; use scalar{}",
              {forced != nullptr ? forced : "", others.characters});
}

[[nodiscard]] inline bool check_backend() {
  return chosen_backend() != backend::refused || refuse_backend();
}

inline const char* backend_name() { return check_backend() ? name_of(chosen_backend()) : ""; }

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
