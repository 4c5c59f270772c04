#pragma once

// Takes the place of strew's file of this name, with vectors of STREW_TEST_VECTOR_BYTES for any
// CPU. Each primitive is the scalar one, lane by lane.

#include "strew/cpu/simd/one_lane.hpp"
#include "strew/platform/cpu_features.hpp"

STREW_SIMD_BEGIN

inline constexpr std::size_t register_bytes = STREW_TEST_VECTOR_BYTES;

#include "strew/cpu/simd/vector.inl"

template <class T>
vec<T> by_lane(const auto& value_of) {
  vec<T> result{};
  for (isize lane = 0; lane < lanes<T>; ++lane) {
    result[lane] = value_of(lane);
  }
  return result;
}

template <class V>
using lane_of = std::remove_cvref_t<decltype(V{}[0])>;

STREW_INLINE vec<std::uint8_t> load_parts(const std::byte* from, isize step) {
  return by_lane<std::uint8_t>(
      [&](isize i) { return load_element<std::uint8_t>(from + i / 16 * step + i % 16); });
}

STREW_INLINE void store_parts(std::byte* to, isize step, vec<std::uint8_t> value) {
  for (isize i = 0; i < lanes<std::uint8_t>; ++i) {
    store_element<std::uint8_t>(to + i / 16 * step + i % 16, value[i]);
  }
}

STREW_INLINE vec<std::uint8_t> pick_bytes(vec<std::uint8_t> value, vec<std::uint8_t> order) {
  return by_lane<std::uint8_t>(
      [&](isize i) { return order[i] == 255 ? std::uint8_t{0} : value[i / 16 * 16 + order[i]]; });
}

STREW_INLINE void store_past_cache(void* to, vec<std::uint64_t> value) { store(to, value); }

inline void finish_stores() {}

template <class T, class From>
vec<T> load_widened(const void* from) {
  return by_lane<T>(
      [&](isize i) { return load_element<From>(static_cast<const From*>(from) + i); });
}

template <class To, class V>
void store_narrowed(void* to, V value) {
  for (isize i = 0; i < lanes<lane_of<V>>; ++i) {
    one_lane::store_narrowed<To>(static_cast<To*>(to) + i, value[i]);
  }
}

inline void store_binary16(void* to, vec<float> value) {
  for (isize i = 0; i < lanes<float>; ++i) {
    one_lane::store_binary16(static_cast<std::byte*>(to) + 2 * i, value[i]);
  }
}

template <class V>
V fused(V a, V b, V c) {
  return by_lane<lane_of<V>>([&](isize i) { return one_lane::fused(a[i], b[i], c[i]); });
}

template <class V>
V square_root(V value) {
  return by_lane<lane_of<V>>([&](isize i) { return one_lane::square_root(value[i]); });
}

template <class V>
V round_down(V value) {
  return by_lane<lane_of<V>>([&](isize i) { return one_lane::round_down(value[i]); });
}

template <class V>
auto to_real(V value) {
  return by_lane<real_of<lane_of<V>>>([&](isize i) { return one_lane::to_real(value[i]); });
}

inline void multiply_wide(vec<std::uint32_t> a, vec<std::uint32_t> b, vec<std::uint32_t>& high,
                          vec<std::uint32_t>& low) {
  high = by_lane<std::uint32_t>(
      [&](isize i) { return static_cast<std::uint32_t>(std::uint64_t{a[i]} * b[i] >> 32); });
  low = a * b;
}

inline std::uint64_t nonzero_bits(const void* bytes) { return one_lane::nonzero_bits(bytes); }

template <class V>
bool any(V condition) {
  return one_lane::nonzero_bits(&condition, sizeof condition) != 0;
}

template <std::size_t Size>
struct lookup {
  static constexpr std::size_t unit = Size;
  static constexpr std::size_t width = std::min<std::size_t>(register_bytes / Size, 8);

  /// Like a real one, it reads and writes all of its width.
  template <bool Keep>
  static void move(std::byte* dst, const std::byte* src, const std::int8_t* order) {
    std::byte from[width][Size];
    std::byte to[width][Size] = {};
    std::memcpy(from, src, sizeof from);
    for (std::size_t i = 0; i < width; ++i) {
      if (order[i] >= 0 || Keep) {
        std::memcpy(to[i], order[i] >= 0 ? from[order[i]] : dst + i * Size, Size);
      }
    }
    std::memcpy(dst, to, sizeof to);
  }
};

STREW_SIMD_END
