#pragma once

#include "strew/platform/cpu_features.hpp"

#ifdef STREW_HAS_AVX2

#include <cstring>
#include <utility>

#include "strew/core/element.hpp"

// The AVX2 primitives; the two files one_lane.hpp say what each one does.

STREW_SIMD_BEGIN

inline constexpr std::size_t register_bytes = 32;

#include "strew/cpu/simd/vector.inl"

template <class V>
STREW_INLINE __m256i raw(V value) {
  return __builtin_bit_cast(__m256i, value);
}

/// Loads `Bytes` bytes into the low end of a half register.
template <std::size_t Bytes>
STREW_INLINE __m128i load_low(const void* from) {
  if constexpr (Bytes == 16) {
    return _mm_loadu_si128(static_cast<const __m128i*>(from));
  } else if constexpr (Bytes == 8) {
    return _mm_cvtsi64_si128(load_element<long long>(from));
  } else {
    return _mm_cvtsi32_si128(load_element<int>(from));
  }
}

STREW_INLINE vec<std::uint8_t> load_parts(const std::byte* from, isize step) {
  return as<std::uint8_t>(_mm256_set_m128i(load_low<16>(from + step), load_low<16>(from)));
}

STREW_INLINE void store_parts(std::byte* to, isize step, vec<std::uint8_t> value) {
  store(to, _mm256_castsi256_si128(raw(value)));
  store(to + step, _mm256_extracti128_si256(raw(value), 1));
}

STREW_INLINE vec<std::uint8_t> pick_bytes(vec<std::uint8_t> value, vec<std::uint8_t> order) {
  return as<std::uint8_t>(_mm256_shuffle_epi8(raw(value), raw(order)));
}

STREW_INLINE void store_past_cache(void* to, vec<std::uint64_t> value) {
  _mm256_stream_si256(static_cast<__m256i*>(to), raw(value));
}

inline void finish_stores() { _mm_sfence(); }

template <class T, class From>
STREW_INLINE vec<T> load_widened(const void* from) {
  const __m128i narrow = load_low<register_bytes / sizeof(T) * sizeof(From)>(from);
  if constexpr (sizeof(From) == 4) {
    return as<T>(_mm256_cvtepu32_epi64(narrow));
  } else if constexpr (sizeof(T) == 2) {
    return as<T>(_mm256_cvtepu8_epi16(narrow));
  } else if constexpr (sizeof(T) == 4) {
    return as<T>(_mm256_cvtepu8_epi32(narrow));
  } else {
    return as<T>(_mm256_cvtepu8_epi64(narrow));
  }
}

template <class To, class V>
STREW_INLINE void store_narrowed(void* to, V value) {
  const __m256i low_bits = raw(value & static_cast<To>(-1));
  __m128i packed =
      _mm_packus_epi32(_mm256_castsi256_si128(low_bits), _mm256_extracti128_si256(low_bits, 1));
  if constexpr (sizeof(value[0]) == 8) {
    packed = _mm_packus_epi32(packed, packed);
  }
  if constexpr (sizeof(To) == 1) {
    packed = _mm_packus_epi16(packed, packed);
  }
  std::memcpy(to, &packed, register_bytes / sizeof(value[0]) * sizeof(To));
}

STREW_INLINE void store_binary16(void* to, vec<float> value) {
  store(to, _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}

STREW_INLINE vec<float> fused(vec<float> a, vec<float> b, vec<float> c) {
  return _mm256_fmadd_ps(a, b, c);
}
STREW_INLINE vec<double> fused(vec<double> a, vec<double> b, vec<double> c) {
  return _mm256_fmadd_pd(a, b, c);
}
STREW_INLINE vec<float> square_root(vec<float> value) { return _mm256_sqrt_ps(value); }
STREW_INLINE vec<double> square_root(vec<double> value) { return _mm256_sqrt_pd(value); }
STREW_INLINE vec<float> round_down(vec<float> value) { return _mm256_floor_ps(value); }
STREW_INLINE vec<double> round_down(vec<double> value) { return _mm256_floor_pd(value); }
STREW_INLINE vec<float> to_real(vec<std::uint32_t> value) { return _mm256_cvtepi32_ps(raw(value)); }

STREW_INLINE vec<double> to_real(vec<std::uint64_t> value) {
  vec<double> result = as<double>(value | 0x4330000000000000U) - 0x1p52;
  asm("" : "+x"(result)); // or -ffast-math would merge the subtraction into what follows
  return result;
}

STREW_INLINE void multiply_wide(vec<std::uint32_t> a, vec<std::uint32_t> b,
                                vec<std::uint32_t>& high, vec<std::uint32_t>& low) {
  const __m256i even = _mm256_mul_epu32(raw(a), raw(b));
  const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(raw(a), 32),
                                       raw(__builtin_shufflevector(b, b, 1, 1, 3, 3, 5, 5, 7, 7)));
  high = as<std::uint32_t>(_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA));
  low = a * b; // cheaper than gathering the low halves, as shuffles are the bottleneck
}

STREW_INLINE vec<std::uint32_t> crossed(vec<std::uint32_t> words) {
  return __builtin_shufflevector(words, words, 0, 2, 1, 3, 4, 6, 5, 7);
}

/// For a `b` whose lanes are equal. One shuffle gathers the high halves of the even and odd
/// products.
STREW_INLINE void multiply_crossed(vec<std::uint32_t> a, vec<std::uint32_t> b,
                                   vec<std::uint32_t>& high, vec<std::uint32_t>& low) {
  const __m256i even = _mm256_mul_epu32(raw(a), raw(b));
  const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(raw(a), 32), raw(b));
  high = as<std::uint32_t>(_mm256_shuffle_ps(as<float>(even), as<float>(odd), 0xDD));
  low = a * b;
}

template <class V>
STREW_INLINE bool any(V condition) {
  return _mm256_movemask_epi8(raw(condition)) != 0;
}

STREW_INLINE std::uint64_t nonzero_bits(const void* bytes) {
  const auto first = load<std::uint8_t>(bytes) == 0;
  const auto second = load<std::uint8_t>(static_cast<const char*>(bytes) + 32) == 0;
  return ~(static_cast<std::uint32_t>(_mm256_movemask_epi8(raw(first))) |
           std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(raw(second)))} << 32);
}

// Of two zeros, these instructions give the second, so both orders are tried and their signs
// combined. In assembly, as -ffast-math would drop one.
// clang-format off
#define STREW_EXTREME(pick, join, type)                                                            \
  asm("vucomi" type " {%4, %3|%3, %4}\n"                                                           \
      "v" pick type " {%4, %3, %0|%0, %3, %4}\n"                                                   \
      "v" pick type " {%3, %4, %1|%1, %4, %3}\n"                                                   \
      "v" join "ps {%1, %0, %0|%0, %0, %1}"                                                        \
      : "=&x"(winner), "=&x"(other), "=@ccp"(has_nan) : "x"(a), "x"(b))
// clang-format on

template <std::floating_point Real>
  requires(sizeof(Real) == 4 || sizeof(Real) == 8)
struct float_extremes<Real> {
  static constexpr bool available = true;

  template <bool Greater>
  STREW_INLINE static bool store(std::byte* dst, const std::byte* src) {
    const auto a = load_element<Real>(dst);
    const auto b = load_element<Real>(src);
    Real winner;
    Real other;
    bool has_nan = false;
    if constexpr (Greater && sizeof(Real) == 4) {
      STREW_EXTREME("max", "and", "ss");
    } else if constexpr (Greater) {
      STREW_EXTREME("max", "and", "sd");
    } else if constexpr (sizeof(Real) == 4) {
      STREW_EXTREME("min", "or", "ss");
    } else {
      STREW_EXTREME("min", "or", "sd");
    }
    if (has_nan) [[unlikely]] {
      return false;
    }
    store_element(dst, winner);
    return true;
  }
};

#undef STREW_EXTREME

template <std::size_t Size>
struct lookup {
  static constexpr std::size_t unit = Size >= 4 ? 4 : 1;
  static constexpr std::size_t width = Size >= 4 ? 32 / Size : 8;

  template <bool Keep>
  STREW_INLINE static void move(std::byte* dst, const std::byte* src, const std::int8_t* order) {
    if constexpr (Size >= 4) {
      const __m256i from = _mm256_cvtepi8_epi32(load_low<8>(order));
      const __m256i moved = _mm256_permutevar8x32_epi32(raw(load<std::uint8_t>(src)), from);
      store(dst, Keep ? _mm256_blendv_epi8(moved, raw(load<std::uint8_t>(dst)), from) : moved);
    } else {
      const __m128i from = load_low<8 * Size>(order);
      __m128i moved = _mm_shuffle_epi8(load_low<8 * Size>(src), from);
      moved = Keep ? _mm_blendv_epi8(moved, load_low<8 * Size>(dst), from) : moved;
      std::memcpy(dst, &moved, 8 * Size);
    }
  }
};

STREW_SIMD_END

#endif
