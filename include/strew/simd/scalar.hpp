#pragma once

#include <cmath>
#include <cstdint>

#include "strew/core/element.hpp"
#include "strew/platform/arithmetic.hpp"

// The portable backend, whose vectors have one lane. It is also the definition of the primitives:
// another backend gives the same bits in each of its lanes. Kernels use these primitives and the
// built-in operators, which GCC and Clang apply to vectors lane by lane.

namespace strew::detail::inline STREW_BUILD::scalar {

inline constexpr const char* backend_name = "scalar";
inline constexpr bool is_vector = false;

/// For `STREW_UNROLL`. Unrolling this fallback too would cost every user compile time.
inline constexpr int full_unroll = 1;

template <class T>
using vec = T;

template <class T>
inline constexpr isize lanes = 1;

template <class T>
T splat(T value) {
  return value;
}

template <class T>
T load(const void* from) {
  return load_element<T>(from);
}

template <class V>
void store(void* to, V value) {
  store_element(to, value);
}

/// The same bits as lanes of `T`.
template <class T, class V>
T as(V value) {
  return std::bit_cast<T>(value);
}

/// Loads narrower unsigned integers, one for each lane of `T`.
template <class T, class From>
T load_widened(const void* from) {
  return load_element<From>(from);
}

/// Stores the low bits of each lane.
template <class To, class V>
void store_narrowed(void* to, V value) {
  store_element(to, static_cast<To>(value));
}

inline void store_binary16(void* to, float value) {
  store_element(to, encode<float16_format::binary16>(value));
}

// Each rounds once. Where an operator's result is exact, kernels use the operator.
using ieee::add;
using ieee::divide;
using ieee::fused;
using ieee::multiply;
using ieee::square_root;

template <class Real>
Real round_down(Real value) {
  return std::floor(value);
}

/// Converts an integer below 2^31 to float, or one below 2^52 to double.
inline float to_real(std::uint32_t value) {
  return ieee::convert<float>(static_cast<std::int32_t>(value));
}
inline double to_real(std::uint64_t value) {
  return static_cast<double>(static_cast<std::int64_t>(value));
}

/// Both halves of a 64-bit product. All lanes of `b` are equal.
inline void multiply_wide(std::uint32_t a, std::uint32_t b, std::uint32_t& high,
                          std::uint32_t& low) {
  const std::uint64_t product = std::uint64_t{a} * b;
  high = static_cast<std::uint32_t>(product >> 32);
  low = static_cast<std::uint32_t>(product);
}

/// Whether a comparison holds in any lane.
inline bool any(bool condition) { return condition; }

/// Bit `i` tells whether byte `i` of the 8 at `bytes` is not 0.
inline std::uint64_t nonzero_bits_of_eight(const void* bytes) {
  static_assert(std::endian::native == std::endian::little, "strew needs a little-endian CPU");
  constexpr std::uint64_t low7 = 0x7F7F7F7F7F7F7F7F;
  const auto word = load_element<std::uint64_t>(bytes);
  const std::uint64_t top_bits = (((word & low7) + low7) | word) & ~low7;
  return top_bits * 0x0002040810204081 >> 56; // gathers the 8 top bits in one byte
}

/// The same for any number of bytes up to 64. Other backends use it for the end of a mask.
[[gnu::noinline]] inline std::uint64_t nonzero_bits(const void* bytes, isize count = 64) {
  const auto* first = static_cast<const std::uint8_t*>(bytes);
  std::uint64_t bits = 0;
  isize i = 0;
  for (; i + 8 <= count; i += 8) {
    bits |= nonzero_bits_of_eight(first + i) << i;
  }
  for (; i < count; ++i) {
    bits |= std::uint64_t{first[i] != 0} << i;
  }
  return bits;
}

/// Moves elements of `Size` bytes within registers; see vector.inl. This backend has no such moves.
template <std::size_t Size>
struct shuffles {
  static constexpr bool available = false;
};

} // namespace strew::detail::inline STREW_BUILD::scalar
