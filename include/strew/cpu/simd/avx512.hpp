#pragma once

#include "strew/cpu/simd/avx2.hpp"
#include "strew/platform/cpu_features.hpp"

#ifdef STREW_HAS_AVX512

// The AVX-512 primitives that the samplers and a few other kernels need; the two files one_lane.hpp
// say what each one does. The other kernels wait on memory, and stay with AVX2. Intrinsics are
// called in their masked forms, as the plain ones draw false warnings from GCC 12.
STREW_WIDE_BEGIN

inline constexpr std::size_t register_bytes = 64;

#include "strew/cpu/simd/vector.inl"

template <class V>
STREW_INLINE __m512i raw(V value) {
  return __builtin_bit_cast(__m512i, value);
}

STREW_INLINE vec<std::uint8_t> load_parts(const std::byte* from, isize step) {
  __m512i all = _mm512_maskz_broadcast_i32x4(0xFFFF, simd::load_low<16>(from));
  all = _mm512_mask_broadcast_i32x4(all, 0x00F0, simd::load_low<16>(from + step));
  all = _mm512_mask_broadcast_i32x4(all, 0x0F00, simd::load_low<16>(from + 2 * step));
  return as<std::uint8_t>(
      _mm512_mask_broadcast_i32x4(all, 0xF000, simd::load_low<16>(from + 3 * step)));
}

STREW_INLINE void store_parts(std::byte* to, isize step, vec<std::uint8_t> value) {
  store(to, _mm512_maskz_extracti32x4_epi32(0xF, raw(value), 0));
  store(to + step, _mm512_maskz_extracti32x4_epi32(0xF, raw(value), 1));
  store(to + 2 * step, _mm512_maskz_extracti32x4_epi32(0xF, raw(value), 2));
  store(to + 3 * step, _mm512_maskz_extracti32x4_epi32(0xF, raw(value), 3));
}

/// In assembly, as the header with its intrinsic takes long to compile.
STREW_INLINE vec<std::uint8_t> pick_bytes(vec<std::uint8_t> value, vec<std::uint8_t> order) {
  vec<std::uint8_t> picked;
  asm("vpshufb {%2, %1, %0|%0, %1, %2}" : "=v"(picked) : "v"(value), "v"(order));
  return picked;
}

STREW_INLINE void store_past_cache(void* to, vec<std::uint64_t> value) {
  _mm512_stream_si512(static_cast<__m512i*>(to), raw(value));
}

template <class T, class From>
STREW_INLINE vec<T> load_widened(const void* from) {
  if constexpr (sizeof(From) == 4) {
    return as<T>(
        _mm512_maskz_cvtepu32_epi64(0xFF, _mm256_loadu_si256(static_cast<const __m256i*>(from))));
  } else if constexpr (sizeof(T) == 2) {
    return __builtin_convertvector(simd::load<From>(from), vec<T>);
  } else if constexpr (sizeof(T) == 4) {
    return as<T>(
        _mm512_maskz_cvtepu8_epi32(0xFFFF, _mm_loadu_si128(static_cast<const __m128i*>(from))));
  } else {
    return as<T>(
        _mm512_maskz_cvtepu8_epi64(0xFF, _mm_cvtsi64_si128(load_element<long long>(from))));
  }
}

template <class To, class V>
STREW_INLINE void store_narrowed(void* to, V value) {
  if constexpr (sizeof(value[0]) == 8) {
    static_assert(sizeof(To) == 1);
    store_element(to, _mm_cvtsi128_si64(_mm512_maskz_cvtepi64_epi8(0xFF, raw(value))));
  } else if constexpr (sizeof(To) == 2) {
    store(to, _mm512_maskz_cvtepi32_epi16(0xFFFF, raw(value)));
  } else {
    store(to, _mm512_maskz_cvtepi32_epi8(0xFFFF, raw(value)));
  }
}

STREW_INLINE void store_binary16(void* to, vec<float> value) {
  store(to, _mm512_maskz_cvtps_ph(0xFFFF, value, _MM_FROUND_TO_NEAREST_INT));
}

STREW_INLINE vec<float> fused(vec<float> a, vec<float> b, vec<float> c) {
  return _mm512_fmadd_ps(a, b, c);
}
STREW_INLINE vec<double> fused(vec<double> a, vec<double> b, vec<double> c) {
  return _mm512_fmadd_pd(a, b, c);
}

STREW_INLINE vec<float> square_root(vec<float> value) {
  return _mm512_maskz_sqrt_ps(0xFFFF, value);
}
STREW_INLINE vec<double> square_root(vec<double> value) {
  return _mm512_maskz_sqrt_pd(0xFF, value);
}

STREW_INLINE vec<float> round_down(vec<float> value) {
  return _mm512_mask_floor_ps(value, 0xFFFF, value);
}
STREW_INLINE vec<double> round_down(vec<double> value) {
  return _mm512_mask_floor_pd(value, 0xFF, value);
}

STREW_INLINE vec<float> to_real(vec<std::uint32_t> value) {
  return __builtin_convertvector(as<std::int32_t>(value), vec<float>);
}

STREW_INLINE vec<double> to_real(vec<std::uint64_t> value) {
  return __builtin_convertvector(as<std::int64_t>(value), vec<double>);
}

STREW_INLINE void multiply_wide(vec<std::uint32_t> a, vec<std::uint32_t> b,
                                vec<std::uint32_t>& high, vec<std::uint32_t>& low) {
  const __m512i even = _mm512_maskz_mul_epu32(0xFF, raw(a), raw(b));
  const __m512i odd = _mm512_maskz_mul_epu32(
      0xFF, raw(as<std::uint64_t>(a) >> 32),
      raw(__builtin_shufflevector(b, b, 1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15)));
  high = as<std::uint32_t>(_mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB));
  low = as<std::uint32_t>(_mm512_mask_shuffle_epi32(even, 0xAAAA, odd, _MM_PERM_CDAB));
}

template <class V>
STREW_INLINE bool any(V condition) {
  return _mm512_test_epi32_mask(raw(condition), raw(condition)) != 0;
}

using simd::nonzero_bits;

STREW_SIMD_END

#endif
