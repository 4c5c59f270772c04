#pragma once

#include "strew/core/bfloat16.hpp"
#include "strew/core/integer.hpp"

#include <concepts>
#include <cstring>
#include <type_traits>

namespace strew::inline STREW_RELEASE::detail {

// What kernels compute on in place of a user's types: see `canonical`.

struct binary16 {
  std::uint16_t code;
};

template <class T>
struct complex_pair {
  using value_type = T;
  STREW_INLINE STREW_ANYWHERE T real() const { return real_part; }
  STREW_INLINE STREW_ANYWHERE T imag() const { return imaginary_part; }

  T real_part;
  T imaginary_part;
};

} // namespace strew::inline STREW_RELEASE::detail

template <>
struct strew::element_traits<strew::detail::binary16> {
  static constexpr float16_format format = float16_format::binary16;
};

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
concept float16_type = (element_traits<T>::format != float16_format::none) && sizeof(T) == 2;

template <class T>
concept floating_type = builtin_float<T> || float16_type<T>;

/// Bool or an integer, unless `element_traits` says that it holds the bits of a float.
template <class T>
concept integer_element = std::integral<T> && !float16_type<T>;

template <class T>
concept real_type = integer_element<T> || floating_type<T>;

/// What may be passed for a real number.
template <class T>
concept real_like = real_type<T> || plain_enum<T>;

/// `std::complex` and its like. Known by its members, as <complex> is slow to compile.
template <class T>
concept complex_type = requires(const T& z, typename T::value_type part) {
  { z.real() } -> std::same_as<decltype(part)>;
  { z.imag() } -> std::same_as<decltype(part)>;
  T{part, part};
  requires sizeof(T) == 2 * sizeof(part);
};

template <class T>
concept number_type = real_type<T> || complex_type<T>;

template <std::size_t Size>
using unsigned_of_size = std::conditional_t<
    Size == 1, std::uint8_t,
    std::conditional_t<Size == 2, std::uint16_t,
                       std::conditional_t<Size == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
using bits_of = unsigned_of_size<sizeof(T)>;

/// The type that random values of type `T`, and their parameters, are computed in.
template <class T>
using real_of = std::conditional_t<(sizeof(T) > sizeof(float)), double, float>;

template <class T>
auto canonical_value() {
  if constexpr (float16_type<T>) {
    return std::conditional_t<element_traits<T>::format == float16_format::binary16, binary16,
                              bfloat16>{};
  } else if constexpr (complex_type<T>) {
    return complex_pair<decltype(canonical_value<typename T::value_type>())>{};
  } else if constexpr (integer_type<T> && sizeof(T) <= 8) {
    return bits_of<T>{};
  } else if constexpr (builtin_float<T> && sizeof(T) <= 8) {
    return real_of<T>{};
  } else {
    return T{};
  }
}

/// One type for all the numbers that have the same bits and sums, so that they share their kernels.
template <number_type T>
using canonical = decltype(canonical_value<T>());

/// The same, but a signed integer stays one.
template <number_type T>
using signed_canonical = typename std::conditional_t<integer_element<T> && std::is_signed_v<T>,
                                                     std::make_signed<canonical<T>>,
                                                     std::type_identity<canonical<T>>>::type;

// Elements are read and written through memcpy: a cast pointer would break the aliasing rules.

STREW_ALSO_HOST_TYPES
template <class T>
STREW_ANYWHERE T load_element(const void* from) {
  if constexpr (std::same_as<T, bool>) { // another library's may be any byte
    return *static_cast<const unsigned char*>(from) != 0;
  } else {
    T value;
    std::memcpy(static_cast<void*>(&value), from, sizeof(T));
    return value;
  }
}

template <class T>
STREW_ANYWHERE void store_element(void* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof(T));
}

/// A 16-bit float as a float, also in a complex number; any other number as it is.
template <class T>
STREW_ANYWHERE auto widened(const T& value) {
  if constexpr (float16_type<T>) {
    return decode<element_traits<T>::format>(detail::load_element<std::uint16_t>(&value));
  } else if constexpr (complex_type<T>) {
    const auto real = detail::widened(value.real());
    return complex_pair<std::remove_const_t<decltype(real)>>{real, detail::widened(value.imag())};
  } else {
    return value;
  }
}

template <class T>
using widened_type = decltype(detail::widened(std::declval<T>()));

/// `value` as a `T`, rounded once and unchecked.
template <class T, class From>
STREW_ANYWHERE T rounded_to(const From& value) {
  if constexpr (float16_type<T>) {
    const std::uint16_t code =
        encode<element_traits<T>::format>(detail::round_to_odd(detail::widened(value)));
    return load_element<T>(&code);
  } else if constexpr (complex_type<T> && complex_type<From>) {
    using part = typename T::value_type;
    return {detail::rounded_to<part>(value.real()), detail::rounded_to<part>(value.imag())};
  } else {
    return static_cast<T>(detail::widened(value));
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
