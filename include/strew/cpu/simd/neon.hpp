#pragma once

#include "strew/platform/cpu_features.hpp"

#ifdef STREW_HAS_NEON

#include <cstring>
#include <utility>

#include "strew/core/element.hpp"

// The NEON primitives; the two files one_lane.hpp say what each one does.

STREW_SIMD_BEGIN

inline constexpr std::size_t register_bytes = 16;

#include "strew/cpu/simd/vector.inl"

STREW_INLINE vec<std::uint8_t> load_parts(const std::byte* from, isize /*step*/) {
  return load<std::uint8_t>(from);
}

STREW_INLINE void store_parts(std::byte* to, isize /*step*/, vec<std::uint8_t> value) {
  store(to, value);
}

STREW_INLINE vec<std::uint8_t> pick_bytes(vec<std::uint8_t> value, vec<std::uint8_t> order) {
  return vqtbl1q_u8(value, order);
}

// Arm's cores notice a stream of stores by themselves.
STREW_INLINE void store_past_cache(void* to, vec<std::uint64_t> value) { store(to, value); }

inline void finish_stores() {}

template <class T, class From>
STREW_INLINE vec<T> load_widened(const void* from) {
  typename vector_of<From, register_bytes / sizeof(T) * sizeof(From)>::type narrow;
  std::memcpy(&narrow, from, sizeof narrow);
  return __builtin_convertvector(narrow, vec<T>);
}

template <class To, class V>
STREW_INLINE void store_narrowed(void* to, V value) {
  store_converted<To>(to, value);
}

STREW_INLINE void store_binary16(void* to, vec<float> value) { store(to, vcvt_f16_f32(value)); }

STREW_INLINE vec<float> fused(vec<float> a, vec<float> b, vec<float> c) {
  return vfmaq_f32(c, a, b);
}
STREW_INLINE vec<double> fused(vec<double> a, vec<double> b, vec<double> c) {
  return vfmaq_f64(c, a, b);
}
STREW_INLINE vec<float> square_root(vec<float> value) { return vsqrtq_f32(value); }
STREW_INLINE vec<double> square_root(vec<double> value) { return vsqrtq_f64(value); }
STREW_INLINE vec<float> round_down(vec<float> value) { return vrndmq_f32(value); }
STREW_INLINE vec<double> round_down(vec<double> value) { return vrndmq_f64(value); }
STREW_INLINE vec<float> to_real(vec<std::uint32_t> value) { return vcvtq_f32_u32(value); }
STREW_INLINE vec<double> to_real(vec<std::uint64_t> value) { return vcvtq_f64_u64(value); }

STREW_INLINE void multiply_wide(vec<std::uint32_t> a, vec<std::uint32_t> b,
                                vec<std::uint32_t>& high, vec<std::uint32_t>& low) {
  const uint32x4_t first = vreinterpretq_u32_u64(vmull_u32(vget_low_u32(a), vget_low_u32(b)));
  const uint32x4_t second = vreinterpretq_u32_u64(vmull_high_u32(a, b));
  high = vuzp2q_u32(first, second);
  low = vuzp1q_u32(first, second);
}

template <class V>
STREW_INLINE bool any(V condition) {
  return vmaxvq_u32(as<std::uint32_t>(condition)) != 0;
}

STREW_INLINE std::uint64_t nonzero_bits(const void* bytes) {
  // Each byte keeps its own bit of 8; pairwise sums then pack 64 bytes into 8.
  const uint8x16_t weights = as<std::uint8_t>(splat<std::uint64_t>(0x8040201008040201));
  uint8x16_t parts[4];
  STREW_UNROLL(4)
  for (isize p = 0; p < 4; ++p) {
    const uint8x16_t part = load<std::uint8_t>(static_cast<const char*>(bytes) + 16 * p);
    parts[p] = vtstq_u8(part, part) & weights;
  }
  const uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
  return as<std::uint64_t>(vpaddq_u8(sums, sums))[0];
}

template <std::size_t Size>
struct lookup {
  static constexpr std::size_t unit = 1;
  static constexpr std::size_t width = Size == 1 ? 8 : 16 / Size;

  template <bool Keep>
  STREW_INLINE static void move(std::byte* dst, const std::byte* src, const std::int8_t* order) {
    if constexpr (Size == 1) {
      const auto values = load_element<uint8x8_t>(src);
      const auto from = load_element<uint8x8_t>(order);
      store(dst,
            Keep ? vtbx1_u8(load_element<uint8x8_t>(dst), values, from) : vtbl1_u8(values, from));
    } else {
      const uint8x16_t values = load<std::uint8_t>(src);
      const uint8x16_t from = load<std::uint8_t>(order);
      store(dst,
            Keep ? vqtbx1q_u8(load<std::uint8_t>(dst), values, from) : vqtbl1q_u8(values, from));
    }
  }
};

STREW_SIMD_END

#endif
