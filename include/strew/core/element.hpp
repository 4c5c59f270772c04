#pragma once

#include <complex>
#include <concepts>
#include <cstring>
#include <type_traits>

#include "strew/core/float16.hpp"

namespace strew::detail::inline STREW_BUILD {

template <class T>
concept float16_type = (element_traits<T>::format != float16_format::none) && sizeof(T) == 2;

template <class T>
concept floating_type = std::floating_point<T> || float16_type<T>;

template <class T>
concept real_type = std::integral<T> || floating_type<T>;

template <class T>
concept complex_type = std::same_as<T, std::complex<typename T::value_type>>;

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

// Elements are read and written through memcpy: a cast pointer would break the aliasing rules.

template <class T>
T load_element(const void* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <class T>
void store_element(void* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof(T));
}

/// A 16-bit float as a float; any other number as it is.
template <class T>
auto widened(const T& value) {
  if constexpr (float16_type<T>) {
    return decode<element_traits<T>::format>(load_element<std::uint16_t>(&value));
  } else {
    return value;
  }
}

/// `value` as a `T`, rounded once and unchecked.
template <class T, class From>
T rounded_to(const From& value) {
  if constexpr (float16_type<T>) {
    const std::uint16_t code = encode<element_traits<T>::format>(round_to_odd(widened(value)));
    return load_element<T>(&code);
  } else {
    return static_cast<T>(widened(value));
  }
}

} // namespace strew::detail::inline STREW_BUILD
