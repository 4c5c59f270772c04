#pragma once

// The few things that a kernel spells differently on a GPU and on the host.

#include "strew/platform/device_loops.hpp"

#include <type_traits>

#define STREW_MAY_ALIAS __attribute__((may_alias))

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

__extension__ using uint128 = unsigned __int128;

inline STREW_ANYWHERE int count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The type that CUDA's atomics take for an integer of 32 or 64 bits.
template <class T>
using atomic_word =
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, int, unsigned>,
                       std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>>;

// What follows is for a word that other threads of the same kernel use too. None of it orders any
// other access.

template <class T>
STREW_ANYWHERE T peek(const T* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(word);
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

/// For threads that all store the same. Unlike the others, it also serves the host's memory.
template <class T>
STREW_ANYWHERE void poke(T* word, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(word) = value;
#else
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `value` if the word is `expected`, and returns what it was.
template <class T>
STREW_ANYWHERE T replace(T* word, T expected, T value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<atomic_word<T>*>(word), expected, value);
#else
  __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

template <class T>
STREW_ANYWHERE void add_to(T* word, T value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<atomic_word<T>*>(word), value);
#else
  __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
#endif
}

/// Keeps the greater or the lesser of the two. It looks first, or all threads would queue up.
template <bool Greater, class T>
STREW_ANYWHERE void keep_extreme(T* word, T value) {
  for (T seen = peek(word); Greater ? seen < value : value < seen;) {
#ifdef __CUDA_ARCH__
    auto* same = reinterpret_cast<atomic_word<T>*>(word);
    Greater ? atomicMax(same, value) : atomicMin(same, value);
    seen = value;
#else
    const T before = replace(word, seen, value);
    seen = before == seen ? value : before;
#endif
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
