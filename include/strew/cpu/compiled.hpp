#pragma once

// What strew::compiled holds. These names are outside STREW_BUILD, so that a file with any flags
// can link to them.

#include "strew/core/element.hpp"
#include "strew/cpu/kernel_types.hpp"
#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct compiled_loops;
extern template struct engine<cpu_kernels, compiled_loops>;

const char* compiled_backend_name();

/// Only declared here. So if the library lacks a key that `is_compiled`, linking fails, where a
/// fallback would silently be slow.
template <class Key>
[[gnu::used]] kernel_for<cpu_kernels, Key> compiled_kernel(Key key);

/// Whether all the types and sizes in a key are usual ones. For any other, a file compiles the
/// scalar kernel itself.
template <class T>
inline constexpr bool is_compiled =
    std::is_empty_v<T> || sizeof(T) <= 8 || std::same_as<T, integer>;

template <class T>
inline constexpr bool is_compiled<complex_pair<T>> =
    std::same_as<T, float> || std::same_as<T, double>;

template <template <class...> class Key, class... T>
inline constexpr bool is_compiled<Key<T...>> = (is_compiled<T> && ...);

template <template <distribution, class...> class Key, distribution Law, class... T>
inline constexpr bool is_compiled<Key<Law, T...>> = (is_compiled<T> && ...);

template <template <class, reduction> class Key, class T, reduction Reduce>
inline constexpr bool is_compiled<Key<T, Reduce>> = is_compiled<T>;

template <template <std::size_t> class Key, std::size_t Size>
inline constexpr bool is_compiled<Key<Size>> = 16 % Size == 0;

template <std::size_t Size, masked_move Move>
inline constexpr bool is_compiled<moves_masked<Size, Move>> = is_compiled<copies<Size>>;

template <std::size_t Size, indexed_move Move>
inline constexpr bool is_compiled<moves_indexed<Size, Move>> = is_compiled<copies<Size>>;

} // namespace strew::inline STREW_RELEASE::detail
