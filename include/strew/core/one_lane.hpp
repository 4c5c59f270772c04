#pragma once

#include <cstdint>

#include "strew/core/element.hpp"
#include "strew/platform/arithmetic.hpp"

// Vectors of one lane. This defines the primitives: a vector backend gives the same bits in each of
// its lanes. Kernels and formulas use these and the built-in operators, which apply to vectors lane
// by lane.

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane {

inline constexpr bool is_vector = false;

/// For `STREW_UNROLL`. Unrolling this fallback too would cost every user compile time.
inline constexpr int full_unroll = 1;

template <class T>
using vec = T;

template <class T>
inline constexpr isize lanes = 1;

template <class T>
STREW_ANYWHERE T splat(T value) {
  return value;
}

template <class T>
STREW_ANYWHERE T load(const void* from) {
  return load_element<T>(from);
}

template <class V>
STREW_ANYWHERE void store(void* to, V value) {
  store_element(to, value);
}

/// The same bits as lanes of `T`.
template <class T, class V>
STREW_ANYWHERE T as(V value) {
  return __builtin_bit_cast(T, value);
}

/// Loads narrower unsigned integers, one for each lane of `T`.
template <class T, class From>
STREW_ANYWHERE T load_widened(const void* from) {
  return load_element<From>(from);
}

/// Stores the low bits of each lane.
template <class To, class V>
STREW_ANYWHERE void store_narrowed(void* to, V value) {
  store_element(to, static_cast<To>(value));
}

STREW_ANYWHERE inline void store_binary16(void* to, float value) {
  store_element(to, encode<float16_format::binary16>(value));
}

// Each rounds once. Where an operator's result is exact, kernels use the operator.
using ieee::add;
using ieee::divide;
using ieee::fused;
using ieee::multiply;
using ieee::round_down;
using ieee::square_root;

/// Converts an integer below 2^31 to float, or one below 2^52 to double.
STREW_ANYWHERE inline float to_real(std::uint32_t value) {
  return ieee::convert<float>(static_cast<std::int32_t>(value));
}
STREW_ANYWHERE inline double to_real(std::uint64_t value) {
  return static_cast<double>(static_cast<std::int64_t>(value));
}

/// Both halves of a 64-bit product.
using detail::multiply_wide;

/// What a comparison of lanes of `T` gives.
template <class T>
using holds_for = bool;

/// Keeps what the compiler assumes of a float from the bits that are made of it.
template <class V>
STREW_INLINE STREW_ANYWHERE V opaque(V bits) {
  return ieee::unfused(bits);
}

/// Stores each lane as a number of the same kind, which is no wider.
template <class To, class V>
STREW_ANYWHERE void store_converted(void* to, V value) {
  store_element(to, ieee::convert<To>(value));
}

template <class V>
STREW_ANYWHERE V sum_of_lanes(V value) {
  return value;
}

template <class V>
STREW_ANYWHERE V greatest_lane(V value) {
  return value;
}

/// Whether a comparison holds in any lane.
STREW_ANYWHERE inline bool any(bool condition) { return condition; }

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane
