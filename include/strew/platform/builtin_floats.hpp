#pragma once

// The floating types that some compilers have beyond float, double and long double.

#include "strew/platform/config.hpp"

#include <concepts>

namespace strew::inline STREW_RELEASE::detail {

template <class T>
inline constexpr bool is_builtin_binary16 = false;
template <class T>
inline constexpr bool is_builtin_bfloat16 = false;

// Also known as std::float16_t. On Arm, GCC 12 defines the macro but has the type only in C.
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
template <>
inline constexpr bool is_builtin_binary16<_Float16> = true;
#endif

#ifdef __ARM_FP16_FORMAT_IEEE
template <>
inline constexpr bool is_builtin_binary16<__fp16> = true;
#endif

// Also known as std::bfloat16_t. Clang has no macro for it.
#if defined(__BFLT16_MAX__) ||                                                                     \
    (__clang_major__ >= 17 && (defined(__SSE2__) || defined(__aarch64__)))
template <>
inline constexpr bool is_builtin_bfloat16<__bf16> = true;
#endif

/// Whether `T` is IEEE binary128, which the standard library may not know as a floating type.
template <class T>
inline constexpr bool is_builtin_binary128 = false;

#if defined(__SIZEOF_FLOAT128__) && !defined(__CUDACC__)
template <>
inline constexpr bool is_builtin_binary128<__float128> = true;
#endif

/// Any floating type of the language.
template <class T>
concept builtin_float = std::floating_point<T> || is_builtin_binary16<T> ||
                        is_builtin_bfloat16<T> || is_builtin_binary128<T>;

/// Where the 16 bits of a floating type's sign and exponent lie, and which of them are the
/// exponent.
template <builtin_float T>
struct exponent_field {
  // x87's 80 bits are padded to 12 or 16 bytes.
  static constexpr bool is_x87 = sizeof(T) > 8 && T(1) + T(0x1p-100) == T(1);
  static constexpr std::size_t offset = is_x87 ? 8 : sizeof(T) - 2;
  static constexpr unsigned narrow_mask = sizeof(T) == 4 ? 0x7F80 : 0x7FF0;
  static constexpr unsigned mask = sizeof(T) > 8 ? 0x7FFF : narrow_mask;
};

} // namespace strew::inline STREW_RELEASE::detail
