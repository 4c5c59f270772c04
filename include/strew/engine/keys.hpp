#pragma once

// Typed code names what it wants of a device by a key, and so a file compiles only what it uses.
// strew::compiled has both kinds of key compiled once:
//
//     Device::kernel(copies<4>())        a kernel, of the type that the device has for the key's slot
//     Device::engine(fills_masked())     an entry point, which checks shapes and drives a job
//
// An entry point is a struct with a static `run<Loops>`, which returns false after an error. Number
// types in keys are `canonical`.

#include "strew/core/element.hpp"
#include "strew/core/integer.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// A slot is a kind of kernel. Each device gives it a type by declaring a `kernel_in_slot`.
template <class K, class Slot>
struct slot_type {
  using type = decltype(kernel_in_slot(K(), Slot()));
};

template <class K, class Slot>
using kernel_in = typename slot_type<K, Slot>::type;

/// strew::compiled must have each key that `IsUsual`. For any other, a file compiles the kernel.
template <class Slot, bool IsUsual = true>
struct kernel_key {
  using slot = Slot;
  static constexpr bool is_usual = IsUsual;
};

template <class K, class Key>
using kernel_for = kernel_in<K, typename Key::slot>;

template <std::size_t Size>
concept usual_size = 16 % Size == 0;

template <class T>
concept usual_type = (sizeof(T) <= 8 && !complex_type<T>) || std::same_as<T, integer> ||
                     std::same_as<T, complex_pair<float>> || std::same_as<T, complex_pair<double>>;

// The kernels that any input may need.

struct copy_slot {};
struct fit_slot {};
struct unpack_slot {};

template <std::size_t Size>
struct copies : kernel_key<copy_slot, usual_size<Size>> {};

/// For an index, which is seldom copied.
template <std::size_t Size>
struct copies_slowly : kernel_key<copy_slot, usual_size<Size>> {};

/// To bool, this tests for nonzero.
template <class To, class From>
struct converts : kernel_key<copy_slot, usual_type<To> && usual_type<From>> {};

template <class To, class From>
struct finds_misfit : kernel_key<fit_slot, usual_type<To> && usual_type<From>> {};

} // namespace strew::inline STREW_RELEASE::detail
