#pragma once

#include "strew/core/error.hpp"
#include "strew/cpu/simd/avx2.hpp"
#include "strew/cpu/simd/neon.hpp"
#include "strew/cpu/simd/scalar.hpp"

/// The named kernel of the active backend, as a function pointer. Kernels are chosen one by one,
/// not from a table, so that a file compiles only those that it uses.
#define STREW_KERNEL(...)                                                                          \
  (::strew::detail::uses_simd() ? &::strew::detail::simd::__VA_ARGS__                              \
                                : &::strew::detail::scalar::__VA_ARGS__)

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// `refused` stands for a STREW_BACKEND that cannot be had, which makes every op fail.
enum class backend { scalar, avx2, neon, refused };

#if defined(STREW_HAS_AVX2)
inline constexpr backend simd_backend = backend::avx2;
#elif defined(STREW_HAS_NEON)
inline constexpr backend simd_backend = backend::neon;
#else
inline constexpr backend simd_backend = backend::scalar;
namespace simd = scalar;
#endif

inline const char* name_of(backend kernels) {
  static constexpr const char* names[] = {"scalar", "avx2", "neon", ""};
  return names[static_cast<int>(kernels)];
}

/// `forced` is the value of STREW_BACKEND, if any.
STREW_COLD inline backend choose_backend(const char* forced) {
  const backend best = cpu_runs_simd() ? simd_backend : backend::scalar;
  if (forced == nullptr || *forced == '\0' || std::strcmp(forced, name_of(best)) == 0) {
    return best;
  }
  return std::strcmp(forced, name_of(backend::scalar)) == 0 ? backend::scalar : backend::refused;
}

/// Writable, so that one test process can compare the backends.
inline backend& chosen_backend() {
  static backend chosen = choose_backend(std::getenv("STREW_BACKEND"));
  return chosen;
}

inline bool uses_simd() {
  return simd_backend != backend::scalar && chosen_backend() == simd_backend;
}

STREW_COLD inline bool refuse_backend() {
  const char* forced = std::getenv("STREW_BACKEND");
  const bool has_other = cpu_runs_simd();
  return fail(error_kind::invalid_argument, "STREW_BACKEND",
              "\"{}\" is not a backend that this CPU runs; use scalar{}{}",
              {forced != nullptr ? forced : "", has_other ? " or " : "",
               has_other ? name_of(simd_backend) : ""});
}

[[nodiscard]] inline bool check_backend() {
  return chosen_backend() != backend::refused || refuse_backend();
}

inline const char* backend_name() { return check_backend() ? name_of(chosen_backend()) : ""; }

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
